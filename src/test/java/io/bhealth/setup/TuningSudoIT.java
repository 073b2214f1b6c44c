package io.bhealth.setup;

import static io.bhealth.setup.Bench.POLLER;
import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.congestion.tuning.Setting;
import io.bhealth.sim.FatTree;
import io.bhealth.sim.Ibsim;
import io.bhealth.sim.OpensmLoop;
import io.bhealth.sim.Ran;
import io.bhealth.testing.Requires;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The helper and its shipped rule, under the real sudo, with the real OpenSM in a shell loop. */
class TuningSudoIT {
  private static final String SITE =
      """
      congestion_control TRUE
      cc_key 0x00000000005ec2e7
      cc_sw_cong_setting_control_map 0x14
      cc_sw_cong_setting_threshold 2
      cc_sw_cong_setting_marking_rate 77
      cc_ca_cong_setting_control_map 1
      cc_ca_cong_setting_ccti_timer 0 20
      cc_ca_cong_setting_ccti_increase 0 1
      cc_cct 0:0,0:1,0:2
      """;

  @Test
  void anAccountThatCannotReadTheFileMakesAChangeAndARollback(@TempDir Path folder)
      throws Exception {
    Bench bench = new Bench(folder);
    Requires.that(Ibsim.isInstalled(), "ibsim is not installed");
    Path conf = Files.writeString(bench.folder.resolve("opensm.conf"), SITE);
    Files.setPosixFilePermissions(conf, PosixFilePermissions.fromString("rw-------"));
    String helper = bench.home.resolve("libexec/bhealth-opensm").toString();
    try (Ibsim fabric =
            Ibsim.withoutSubnetManager(bench.folder.resolve("fabric"), new FatTree(4, 2, 1));
        OpensmLoop opensm = new OpensmLoop(fabric, conf)) {
      Bench.run("chmod", "-R", "a+rwX", bench.folder.resolve("fabric").toString()).ok();
      Files.writeString(
          bench.config,
          Files.readString(bench.config)
              .replaceFirst(
                  "(?m)^  bin_dir: .*\n(?=  # Run a sweep)",
                  "  bin_dir: " + fabric.binDir() + "\n"));
      bench.edit("apply: false", "apply: true");
      bench.edit("firm_after: 2", "firm_after: 1");
      bench.edit("/etc/opensm/opensm.conf", conf.toString());
      bench.edit("reload_command: []", "reload_command: [sudo, -n, '" + helper + "']");
      bhealth(bench, "sweep").ok();
      fabric.set("leaf02", 1, "PortXmitWait", 4_000_000_000L);
      fabric.set("spine01", 2, "PortXmitWait", 4_000_000_000L);
      fabric.set("leaf01", 3, "PortXmitWait", 4_000_000_000L);
      bhealth(bench, "sweep").ok();
      assertThat(bhealth(bench, "congestion", "tune").stdout()).contains("Declined", "sudo: ");

      bench.sudoers(
          Files.readString(bench.home.resolve("config/sudoers-opensm"))
              .replace("/opt/bhealth", bench.home.toString().replace(" ", "\\ "))
              .replace("/etc/opensm/opensm.conf", conf.toString())
              .replace("lsfadmin", POLLER));
      assertThat(bhealth(bench, "congestion", "tune").ok().stdout()).startsWith("Applied firm");
      opensm.awaitLoaded("cc_sw_cong_setting_threshold = " + Setting.FIRM.threshold(), 1);
      assertThat(bhealth(bench, "congestion", "tune", "--rollback").ok().stdout())
          .startsWith("Applied rollback");
      opensm.awaitLoaded("cc_sw_cong_setting_threshold = 2", 2);

      assertThat(opensm.shell.children()).containsExactly(opensm.daemon);
      assertThat(conf).hasContent(SITE);
      assertThat(Files.getOwner(conf).getName()).isEqualTo("root");
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(conf)))
          .isEqualTo("rw-------");
      var checks = Bench.checks(bench.doctor("root"));
      assertThat(checks.get("tuning")).startsWith("ok");
      assertThat(checks.get("tuning-mode")).startsWith("warn: mode is observe");
      assertThat(checks.get("victim-mask")).contains("victim_mask to 0x6, and bit 0");
      Files.setPosixFilePermissions(conf, PosixFilePermissions.fromString("rw-r--r--"));
      bench.edit("[sudo, -n, '", "['");
      assertThat(Bench.checks(bench.doctor("root")).get("tuning"))
          .startsWith("fail")
          .contains("has to run as root");
      // Only asked of sudo, not run: any other file is outside the rule.
      assertThat(bench.as(POLLER, "sudo", "-n", "-l", helper, conf + ".1").exit()).isEqualTo(1);
    }
  }

  private static Ran bhealth(Bench bench, String... words) {
    return bench.as(
        POLLER,
        Stream.concat(
                Stream.of(bench.bhealth(), "--config", bench.config.toString()), Stream.of(words))
            .toArray(String[]::new));
  }
}
