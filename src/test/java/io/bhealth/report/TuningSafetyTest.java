package io.bhealth.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.model.Counter;
import io.bhealth.sim.StandInOpensm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TuningSafetyTest {
  private static final String SITE =
      """
      congestion_control TRUE
      cc_sw_cong_setting_control_map 0x15
      cc_sw_cong_setting_victim_mask 0x1e
      cc_sw_cong_setting_threshold 2
      cc_sw_cong_setting_marking_rate 77
      cc_ca_cong_setting_control_map 1
      cc_ca_cong_setting_ccti_increase 0 1
      cc_ca_cong_setting_ccti_timer 0 20
      cc_cct 0:0,0:1
      """;

  @TempDir Path dir;
  private StoredCluster cluster;
  private CongestedFabric fabric;
  private Path conf;
  private StandInOpensm opensm;

  @BeforeEach
  void open() throws Exception {
    cluster = new StoredCluster(dir);
    fabric = new CongestedFabric(cluster);
    conf = Files.writeString(dir.resolve("opensm.conf"), SITE);
    opensm = new StandInOpensm(dir.resolve("sm"), conf);
    reloadWith("kill, -HUP, '" + opensm.pid() + "'");
    fabric.sweep();
    fabric.pass(true, 200).sweep();
    fabric.pass(true, 200).sweep();
  }

  @AfterEach
  void close() {
    opensm.close();
    cluster.close();
  }

  @Test
  void aCommandThatSignalsTheUnitIsNeverRun() throws Exception {
    Path ran = dir.resolve("ran");
    reloadWith("sh, -c, 'touch " + ran + "', sudo, -n, systemctl, kill, --signal=HUP, opensm");

    assertThat(tune()).contains("Declined", "Red Hat", "bhealth-opensm");
    assertThat(tune("--rollback")).contains("Declined", "Red Hat");
    assertThat(ran).doesNotExist();
    assertThat(conf).hasContent(SITE);
  }

  @ParameterizedTest
  @CsvSource({"/bin/true", "'cat, CONF'"})
  void aCommandThatSignalsNothingHasFailed(String command) throws Exception {
    reloadWith(command.replace("CONF", conf.toString()));

    assertThat(tune()).contains("Could not apply", "did not signal OpenSM");
    assertThat(cluster.json("congestion", "tune").at("/changes/0/state").asText())
        .isEqualTo("failed");
    assertThat(conf).hasContent(SITE);
  }

  @Test
  void aSignalThatLoadsNothingHasFailed() throws Exception {
    reloadWith("sh, -c, 'kill -STOP $0; kill -CONT $0', '" + opensm.pid() + "'");
    Path config = dir.resolve("bhealth.yaml");
    Files.writeString(
        config, Files.readString(config).replace("apply:", "reload_timeout: 1s, apply:"));

    assertThat(tune()).contains("Could not apply", "did not reread");
    assertThat(conf).hasContent(SITE);
  }

  @Test
  void aReloadThatEndsOpenSmStopsTuningUntilItIsResumed() throws Exception {
    reloadWith("kill, -TERM, '" + opensm.pid() + "'");
    assertThat(tune()).contains("Could not apply", "ended during the reload");
    assertThat(conf).hasContent(SITE);

    opensm.close();
    opensm = new StandInOpensm(dir.resolve("sm"), conf);
    reloadWith("kill, -HUP, '" + opensm.pid() + "'");
    for (int window = 0; window < 4; window++) {
      fabric.pass(true, 200).sweep();
    }
    assertThat(tune()).contains("Declined", "--resume");
    assertThat(tune("--resume")).startsWith("Applied resume");
    fabric.pass(true, 200).sweep();
    fabric.pass(true, 200).sweep();
    assertThat(tune()).startsWith("Applied firm");
    assertThat(opensm.loaded()).isEqualTo(Files.readString(conf)).isNotEqualTo(SITE);
  }

  @Test
  void aRollbackDoesNotEndOpenSmASecondTime() throws Exception {
    assertThat(tune()).startsWith("Applied firm");
    reloadWith("kill, -TERM, '" + opensm.pid() + "'");
    assertThat(tune("--rollback")).contains("Could not apply", "ended during the reload");

    opensm.close();
    opensm = new StandInOpensm(dir.resolve("sm"), conf);
    Path ran = dir.resolve("ran");
    reloadWith("touch, '" + ran + "'");
    assertThat(tune("--rollback")).contains("Declined", "--resume");
    assertThat(ran).doesNotExist();
    assertThat(tune("--resume")).startsWith("Applied resume");
    assertThat(tune("--resume")).contains("not paused");
  }

  @Test
  void nothingIsWrittenUnlessAnOpenSmRunsWithThatFile() throws Exception {
    opensm.close();
    opensm = new StandInOpensm(dir.resolve("sm"), Files.writeString(dir.resolve("other"), SITE));
    reloadWith("kill, -HUP, '" + opensm.pid() + "'");

    assertThat(tune()).contains("Declined", "no OpenSM is seen running");
    assertThat(opensm.loaded()).isEmpty();
    assertThat(conf).hasContent(SITE);
  }

  @ParameterizedTest
  @CsvSource({
    "0x15, 0x1e, false",
    "0x15, 2, false",
    "0x15, 0x1d, true",
    "0x14, 0x1e, true",
    "0x15, all, true"
  })
  void aSlowReceiverOutsideTheVictimMaskIsNamed(String map, String mask, boolean named)
      throws Exception {
    Files.writeString(
        dir.resolve("bhealth.yaml"), "store: store.db\ncongestion: {opensm_conf: '" + conf + "'}");
    Files.writeString(conf, SITE.replace("0x15", map).replace("0x1e", mask));

    assertThat(tune().contains("victim mask leaves out leaf2 port 1")).isEqualTo(named);
  }

  @Test
  void oneFullWaitCounterDoesNotBlockARollback() throws Exception {
    assertThat(tune()).startsWith("Applied firm");
    fabric.fabric.set("leaf1", 3, Counter.XMIT_WAIT, 0xffff_ffffL);
    fabric.pass(false, 50).sweep();
    fabric.pass(false, 50).sweep();

    assertThat(tune()).startsWith("Applied rollback");
    assertThat(opensm.loaded()).isEqualTo(SITE);
  }

  @ParameterizedTest
  @CsvSource({"n8, Applied rollback", "leaf1, No change: congestion is unknown"})
  void aHungHostDoesNotBlockARollbackButAMissingSwitchIsUnknown(String silent, String outcome) {
    assertThat(tune()).startsWith("Applied firm");
    fabric.pass(false, 50).sweepWithout(silent);
    fabric.pass(false, 50).sweepWithout(silent);

    assertThat(tune()).startsWith(outcome);
  }

  @Test
  void aTreeIsSeenBesideAHungHost() {
    fabric.pass(true, 200).sweepWithout("n8");
    fabric.pass(true, 200).sweepWithout("n8");

    assertThat(tune()).startsWith("Applied firm");
  }

  private String tune(String... flags) {
    StoredCluster.Output output =
        cluster.bhealth(
            Stream.concat(Stream.of("congestion", "tune"), Stream.of(flags))
                .toArray(String[]::new));
    return output.out() + output.err();
  }

  private void reloadWith(String words) throws IOException {
    Files.writeString(
        dir.resolve("bhealth.yaml"),
        "store: store.db\ncongestion: {apply: true, opensm_conf: '%s', reload_command: [%s]}\n"
            .formatted(conf, words));
  }
}
