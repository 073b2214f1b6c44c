package io.bhealth.setup;

import static io.bhealth.setup.Bench.POLLER;
import static io.bhealth.setup.Bench.USER;
import static io.bhealth.setup.Bench.checks;
import static io.bhealth.setup.Bench.run;
import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.model.Notice;
import io.bhealth.sim.Ran;
import io.bhealth.spool.SiteKey;
import io.bhealth.spool.Spool;
import io.bhealth.testing.Requires;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DoctorIT {
  private Bench bench;
  private Path key;
  private Path spool;

  @BeforeEach
  void runInit(@TempDir Path folder) throws IOException {
    bench = new Bench(folder);
    key = bench.site.resolve("bhealth.key");
    spool = bench.site.resolve("spool");
  }

  @Test
  void whatInitPrintsMeasuresAnOrdinaryUsersJobAndPassesEveryCheck() throws Exception {
    run(Requires.program("visudo").toString(), "-c", "-f", bench.folder + "/sudoers").ok();
    for (String line : bench.printed("lsb.queues").lines().toList()) {
      String[] setting = line.split(" = ", 2);
      assertThat(bench.as(USER, "sh", "-c", setting[1]).ok().stderr()).isEmpty();
      bench.cluster.lsf().setQueueHook("normal", setting[0], setting[1]);
    }
    assertThat(new Spool(spool, SiteKey.read(key)).backlog()).isEqualTo(2);
    String unit = bench.printed("bhealth-poll.service");
    assertThat(unit).contains("User=" + POLLER);
    String start = unit.split("ExecStart=", 2)[1].lines().findFirst().orElseThrow();
    bench.as(POLLER, "sh", "-c", start + " --once").ok();

    Map<String, String> checks = checks(bench.doctor("root").ok());

    assertThat(checks.remove("clock")).startsWith("skipped");
    assertThat(checks.remove("delivery")).startsWith("skipped");
    assertThat(checks.remove("questions")).startsWith("skipped");
    assertThat(checks.remove("agent")).startsWith("skipped");
    assertThat(checks.remove("notify")).startsWith("skipped");
    assertThat(checks.remove("sweeps")).startsWith("skipped");
    assertThat(checks.remove("sweep-tools")).startsWith("skipped");
    assertThat(checks.remove("sweep-access")).startsWith("skipped");
    assertThat(checks.remove("tuning")).startsWith("skipped");
    assertThat(checks.remove("tuning-mode")).startsWith("skipped");
    assertThat(checks.remove("victim-mask")).startsWith("skipped");
    assertThat(checks.remove("kernel-log")).startsWith("skipped");
    assertThat(checks.remove("ethtool")).startsWith("skipped");
    // Where the real program is installed, it finds no adapter.
    assertThat(checks.remove("mlxlink"))
        .containsAnyOf("read 0 of 2 ports", "skipped: not installed");
    assertThat(checks).hasSize(19).allSatisfy((name, found) -> assertThat(found).startsWith("ok"));
    assertThat(checks(bench.doctor(POLLER).ok()).get("lsf-admin")).startsWith("ok");
    Map<String, String> asUser = checks(bench.doctor(USER).ok());
    assertThat(asUser.get("sudo")).startsWith("ok");
    assertThat(asUser.get("key")).startsWith("unknown");
  }

  @Test
  void namesAWrongKeyByTheNoticeAndByRecordsAndMovesNothing() throws Exception {
    Spool other = new Spool(spool, SiteKey.read(bench.cluster.keyFile()));
    other.writeNotice(new Notice(Instant.now(), List.of(), Map.of()));
    assertThat(failures().get("same-key")).contains("wrong key: the poller's policy message");

    Files.delete(spool.resolve("notice"));
    bench.as("root", bench.bhealth(), "--config", bench.config.toString(), "sample").ok();
    Files.writeString(key, "another key, of more than 32 bytes");
    assertThat(failures().get("same-key")).contains("wrong key: the waiting record n01_");
    assertThat(other.backlog()).isEqualTo(1);

    assertThat(other.read(10).rejections()).hasSize(1);
    assertThat(checks(bench.doctor("root")).get("same-key"))
        .startsWith("warn: wrong key: the poller set aside n01_");
  }

  @Test
  void namesAnUnwritableOrStickySpool() {
    for (String mode : List.of("555", "755")) {
      run("chmod", mode, spool.toString()).ok();
      assertThat(failures()).containsOnlyKeys("spool");
      assertThat(checks(bench.doctor(POLLER)).get("spool"))
          .contains("fail: ", "is not writable", "chmod 0777");
    }
    run("chmod", "1777", spool.toString()).ok();
    assertThat(failures().get("spool")).contains("sticky", "chmod -t");
  }

  @Test
  void namesAMissingSudoRule() throws Exception {
    bench.sudoers("");
    assertThat(failures()).containsOnlyKeys("sudo");
    assertThat(checks(bench.doctor(USER)).get("sudo"))
        .contains("fail: no sudo rule lets the account nobody", "/etc/sudoers.d/bhealth");

    bench.sudoers(bench.printed("sudoers").replace("bhealth.yaml", "other.yaml"));
    assertThat(failures().get("sudo")).contains("no sudo rule");

    bench.sudoers(bench.printed("sudoers").replace("NOPASSWD:", ""));
    assertThat(failures().get("sudo")).contains("asks for a password");
  }

  @Test
  void namesAPollerThatIsNoAdministratorAndClosesNothing() {
    bench.cluster.lsf().denyAdministrator();

    assertThat(failures())
        .containsOnlyKeys("lsf-admin")
        .extractingByKey("lsf-admin")
        .asString()
        .contains(POLLER + ", is not an LSF administrator");
    assertThat(bench.cluster.changesAsked()).isEmpty();
  }

  @Test
  void namesManyFaultsInOneRun() throws Exception {
    new Spool(spool, SiteKey.read(key))
        .writeNotice(new Notice(Instant.now().minusSeconds(3600), List.of(), Map.of()));
    run("chown", "root", key.toString()).ok();
    run("chmod", "o+w", bench.config.toString(), bench.home + "/lib", bench.site + "/state").ok();
    Files.writeString(bench.site.resolve("store/bhealth.db"), "not a database");
    bench.edit("command: []", "command: [/no/such/program]");
    bench.cluster.lsf().fail("lsid");

    assertThat(failures())
        .containsOnlyKeys(
            "config", "key", "notice", "state-dir", "hooks", "store", "lsf", "notify");
  }

  private Map<String, String> failures() {
    Ran doctor = bench.doctor("root");
    assertThat(doctor.exit()).as(doctor.toString()).isEqualTo(1);
    Map<String, String> checks = checks(doctor);
    checks.values().removeIf(found -> !found.startsWith("fail"));
    return checks;
  }
}
