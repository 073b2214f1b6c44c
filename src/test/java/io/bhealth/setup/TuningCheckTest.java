package io.bhealth.setup;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.config.ConfigFile;
import io.bhealth.exec.ProcessRunner;
import io.bhealth.sim.StandInOpensm;
import io.bhealth.store.Store;
import io.bhealth.testing.ScriptedFabric;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TuningCheckTest {
  private static final String SITE =
      """
      congestion_control TRUE
      cc_sw_cong_setting_control_map 0x15
      cc_sw_cong_setting_victim_mask 0x1e
      cc_ca_cong_setting_control_map 1
      cc_cct 0:0,0:1
      """;
  private static final String OWN = "/usr/local/sbin/reload";

  @TempDir Path dir;
  private Path conf;
  private StandInOpensm opensm;

  @BeforeEach
  void start() throws Exception {
    conf = Files.writeString(dir.resolve("opensm.conf"), SITE);
    opensm = new StandInOpensm(dir.resolve("sm"), conf);
    ScriptedFabric fabric = new ScriptedFabric(2);
    try (Store store = Store.openAndMigrate(dir.resolve("store.db").toString())) {
      ScriptedFabric.store(store, fabric.read(Instant.EPOCH), fabric.forwarding(), null, null);
    }
  }

  @AfterEach
  void stop() {
    opensm.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "true  | sudo, -n, systemctl, kill, --signal=HUP, opensm | FAIL",
        "true  | /usr/bin/systemctl, kill, -s, HUP, opensm.service | FAIL",
        "true  | sh, -c, 'systemctl kill -s HUP opensm; true' | FAIL",
        "false | sudo, -n, systemctl, kill, --signal=HUP, opensm | WARN",
        "false | systemctl, kill, --signal=HUP, opensm@0x1.service | SKIPPED",
        "false | pkill, -HUP, -x, opensm | SKIPPED"
      })
  void namesACommandThatSignalsTheUnit(boolean apply, String command, Result.Status status)
      throws Exception {
    Result result = check("enforce", apply, command);

    assertThat(result.status()).isEqualTo(status);
    assertThat(result.message().contains("Red Hat")).isEqualTo(status != Result.Status.SKIPPED);
  }

  @Test
  void warnsOfApplyUnderObserve() throws Exception {
    assertThat(check("enforce", true, OWN).message()).doesNotContain("observe", "victim mask");
    Result result = check("observe", true, OWN);
    assertThat(result.status()).isEqualTo(Result.Status.WARN);
    assertThat(result.message()).contains("mode is observe");
  }

  @ParameterizedTest
  @CsvSource({"0x06, 'leaves out switch ports [3, 4]'", "0x9e, 'has switch ports [7]'"})
  void givesTheVictimMaskThatFitsTheCabling(String mask, String problem) throws Exception {
    Files.writeString(conf, SITE.replace("0x1e", mask));

    Result result = check("enforce", true, OWN);

    assertThat(result.message()).contains(problem);
    assertThat(result.remedy()).contains("victim_mask to 0x1e,");
  }

  @Test
  void failsWithoutADaemon() throws Exception {
    opensm.close();

    Result result = check("enforce", true, OWN);

    assertThat(result.status()).isEqualTo(Result.Status.FAIL);
    assertThat(result.message()).contains("no OpenSM");
  }

  private Result check(String mode, boolean apply, String command) throws Exception {
    Path file =
        Files.writeString(
            dir.resolve("bhealth.yaml"),
            "store: store.db\nmode: %s\ncongestion: {apply: %s, opensm_conf: '%s', reload_command: [%s]}\n"
                .formatted(mode, apply, conf, command));
    Machine machine = Machine.current(dir);
    return TuningCheck.of(
        new Site(
            ConfigFile.read(file),
            file,
            machine,
            Set.of(Role.MANAGEMENT),
            machine.user(),
            machine.user(),
            new ProcessRunner(),
            Clock.systemUTC()));
  }
}
