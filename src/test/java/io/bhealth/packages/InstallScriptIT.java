package io.bhealth.packages;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.sim.Ran;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("dist")
class InstallScriptIT {
  private static final String HOME = "/opt/shared/bhealth";
  private static final String UNPACK = "mkdir /run/unpacked; tar -xzf $1 -C /run/unpacked";
  private static final String INSTALL = "/run/unpacked/bhealth/install tree ";

  /** Samples one after another until the upgrade is over. One that fails ends the script. */
  private static final String UPGRADE_WHILE_SAMPLING =
      """
      for script in /run/unpacked/bhealth/lsf-hooks/* /run/unpacked/bhealth/libexec/*; do echo '# next' >>$script; done
      (trap 'touch /run/upgraded' EXIT; /run/unpacked/bhealth/install tree $1) &
      until [ -e /run/upgraded ]; do $1/libexec/bhealth-hook sample --config /etc/bhealth/bhealth.yaml; sleep 0.2; done
      wait $!
      $1/install host
      """;

  @TempDir Path folder;

  @Test
  void installsUpgradesUnderARunningJobAndRemoves() throws IOException {
    try (ScratchMachine machine = new ScratchMachine()) {
      machine.ok(UNPACK, InstalledSite.built("bhealth-*.tar.gz"));
      machine.ok("umask 077; " + INSTALL + HOME + "; " + HOME + "/install host");
      InstalledSite site = new InstalledSite(machine, folder);
      String oldJars = machine.ok("readlink -f $1/lib", HOME).strip();
      machine.ok("echo '# ours' >>/etc/sudoers.d/bhealth");
      machine.systemctlCalls();

      site.runJob(
          4711,
          () -> assertThat(machine.run(UPGRADE_WHILE_SAMPLING, HOME).ok().stderr()).isEmpty());

      site.assertBlamesTheCable(4711);
      site.assertDoctorIsContent();
      site.assertHasItsExamples(HOME);
      site.assertArchivesFit(HOME);
      assertThat(machine.systemctlCalls()).containsExactly("daemon-reload", InstalledSite.RESTART);
      assertThat(machine.ok("readlink -f $1/lib", HOME).strip()).isNotEqualTo(oldJars);
      assertThat(machine.existing(oldJars + "/io.bhealth.bhealth.jar")).hasSize(1);
      assertThat(machine.ok("cat $1/lsf-hooks/pre-exec", HOME)).endsWith("# next\n");
      assertThat(machine.ok("cat /etc/sudoers.d/bhealth")).endsWith("# ours\n");

      String before = site.belongings();
      assertThat(machine.run(HOME + "/install remove-tree").stderr()).contains("first run");
      machine.ok("$1/install remove-host; $1/install remove-tree", HOME);

      assertThat(machine.systemctlCalls()).contains(InstalledSite.STOP);
      assertThat(
              machine.existing(
                  HOME,
                  "/etc/sudoers.d/bhealth",
                  "/usr/local/bin/bhealth",
                  "/usr/local/lib/systemd/system/bhealth*"))
          .isEmpty();
      assertThat(site.belongings()).isEqualTo(before);
      site.assertQueuesWorkSilently();
    }
  }

  @Test
  void refusesWhatItWouldDamageAndSurvivesAFullDisk() throws IOException {
    try (ScratchMachine machine = new ScratchMachine()) {
      machine.ok(UNPACK, InstalledSite.built("bhealth-*.tar.gz"));
      machine.ok(
          """
          cd /run
          mkdir -p other packaged busy/.installing full
          touch other/notes packaged/.packaged busy/.installed
          mount -t tmpfs -o size=1m full full
          mkdir full/lib
          echo old >full/lib/io.bhealth.bhealth.jar
          """);

      Map.of(
              "/run/other", "holds other files",
              "/run/packaged", "use the package manager",
              "/run/busy", "another install",
              "/run/unpacked/bhealth", "unpack the tarball elsewhere",
              "/run/a,b", "cannot be written in sudoers",
              "/run/full", "No space left")
          .forEach(
              (target, cause) -> {
                Ran ran = machine.run("LC_ALL=C " + INSTALL + target);
                assertThat(ran.stderr()).contains(cause);
                assertThat(ran.exit()).isEqualTo(1);
              });
      assertThat(machine.ok("cd /run/full; ls; cat lib/*")).isEqualTo("lib\nold\n");
    }
  }
}
