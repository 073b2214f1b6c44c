package io.bhealth.packages;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.testing.Requires;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("dist")
class DebIT {
  private static final String NEXT_VERSION =
      """
      dpkg-deb -R $1 /run/next
      sed -i 's/^Version: .*/Version: 999/' /run/next/DEBIAN/control
      touch /run/next/opt/bhealth/lib/*.jar
      dpkg-deb -Znone -b /run/next /run/next.deb
      """;

  @TempDir Path folder;

  @Test
  void installsRunsAJobUpgradesAndLeavesQueuesWorking() throws IOException {
    Requires.program("dpkg");
    Requires.program("man");
    Path deb = InstalledSite.built("bhealth_*.deb");
    try (ScratchMachine machine = new ScratchMachine()) {
      assertThat(machine.run("dpkg --no-triggers -i $1", deb).ok().stderr()).isEmpty();
      assertThat(machine.systemctlCalls()).containsExactly("daemon-reload", InstalledSite.RESTART);
      assertThat(machine.ok("visudo -c")).contains("/etc/sudoers.d/bhealth: parsed OK");
      assertThat(
              machine.ok(
                  "find $(dpkg -L bhealth | grep bhealth) -prune ! -type l \\( -perm /022 -o ! -user root \\)"))
          .isEmpty();
      assertThat(machine.existing("/opt/bhealth/lib/org/sqlite/native/Linux/*/*.so")).hasSize(2);
      assertThat(machine.ok("man bhealth")).contains("bhealth sweep diff");
      assertThat(machine.existing("/usr/share/bash-completion/completions/bhealth")).hasSize(1);

      InstalledSite site = new InstalledSite(machine, folder);
      assertThat(machine.ok("cat /etc/systemd/system/bhealth-poll.service.d/site.conf"))
          .startsWith("[Service]\nUser=daemon\n");
      assertThat(
              machine.existing(
                  "/etc/systemd/system/bhealth-*.*r", "/etc/systemd/system/bhealth-*.service"))
          .isEmpty();
      for (String unit : machine.systemctlCalls()) {
        if (unit.startsWith("enable --now ")) {
          machine.ok(
              "test -f /usr/lib/systemd/system/$1", unit.substring("enable --now ".length()));
        }
      }
      site.runJob(4711, () -> {});
      site.assertBlamesTheCable(4711);
      site.assertDoctorIsContent();
      site.assertHasItsExamples("/opt/bhealth");

      machine.ok("echo '# ours' >>/etc/sudoers.d/bhealth");
      String before = site.belongings();
      machine.ok(NEXT_VERSION + "dpkg --no-triggers -i /run/next.deb", deb);
      assertThat(machine.systemctlCalls()).containsExactly("daemon-reload", InstalledSite.RESTART);
      assertThat(site.belongings()).isEqualTo(before);
      assertThat(machine.ok("cat /etc/sudoers.d/bhealth")).endsWith("# ours\n");
      site.assertArchivesFit("/opt/bhealth");
      site.assertBlamesTheCable(4711);

      before = site.belongings();
      machine.ok("dpkg --no-triggers -r bhealth");
      assertThat(machine.systemctlCalls()).contains(InstalledSite.STOP);
      assertThat(machine.existing("/opt/bhealth", "/usr/bin/bhealth")).isEmpty();
      site.assertQueuesWorkSilently();
      machine.ok("dpkg --no-triggers -P bhealth");
      assertThat(machine.existing("/etc/sudoers.d/bhealth")).isEmpty();
      assertThat(site.belongings()).isEqualTo(before);
    }
  }
}
