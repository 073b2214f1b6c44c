package io.bhealth.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.bhealth.sim.StandInOpensm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TuneCommandTest {
  private static final String SITE =
      """
      congestion_control TRUE
      cc_sw_cong_setting_control_map 0x14
      cc_sw_cong_setting_threshold 2
      cc_ca_cong_setting_control_map 1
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
    configure(true);
  }

  @AfterEach
  void close() {
    opensm.close();
    cluster.close();
  }

  @Test
  void withoutApplyItOnlyAdvises() throws Exception {
    configure(false);
    twoWindowsWithVictims();

    assertThat(tune())
        .contains(
            "Advised firm: a tree had victims in the last 2 windows",
            "cc_sw_cong_setting_threshold 10  # from 2",
            "Nothing was changed");
    assertThat(cluster.json("congestion", "tune").get("changes")).isEmpty();
    assertThat(conf).hasContent(SITE);
    assertThat(opensm.loaded()).isEmpty();
  }

  @Test
  void recommendsAFixedSettingWhateverItAdvises() throws Exception {
    configure(false);
    Files.writeString(
        conf,
        SITE.replace("control_map 1", "control_map 4") + "cc_sw_cong_setting_marking_rate 15");
    String values =
        """
          cc_sw_cong_setting_threshold 4  # yours is 2
          cc_sw_cong_setting_marking_rate 15  # as yours
          cc_ca_cong_setting_ccti_increase 2 1  # yours is 0
          cc_ca_cong_setting_ccti_timer 2 10  # yours is 0
        """;
    assertThat(tune()).startsWith("No change").contains("Recommended: a fixed setting", values);
    twoWindowsWithVictims();
    assertThat(tune())
        .startsWith("Advised firm")
        .contains(values, "tuning gained under 1%", "200 Gb/s");
    assertThat(tune("--rollback")).doesNotContain("Recommended");
    JsonNode json = cluster.json("congestion", "tune");
    assertThat(json.fieldNames())
        .toIterable()
        .containsExactly("result", "step", "reason", "before", "after", "changes", "recommended");
    assertThat(json.at("/recommended/current/cc_sw_cong_setting_threshold").asInt()).isEqualTo(2);
    assertThat(json.get("recommended").toString())
        .startsWith(
            "{\"threshold\":4,\"marking_rate\":15,\"ccti_increase\":1,\"ccti_timer\":10,\"reason\":");
  }

  @Test
  void dumpsShowTreesButChangeNothing() throws Exception {
    fabric.dump(dir);
    fabric.pass(true, 200).dump(dir);
    fabric.sweep();
    fabric.pass(true, 200).dump(dir);
    fabric.pass(true, 200).dump(dir);

    assertThat(cluster.text("congestion")).contains("Slow receiver", "imported dumps");
    assertThat(tune()).contains("No change", "two live sweeps");
    assertThat(conf).hasContent(SITE);
  }

  @Test
  void whatCameBeforeAGapInTheSweepsDoesNotCount() {
    twoWindowsWithVictims();
    cluster.pass(90);
    assertThat(tune()).contains("no sweep in the last");
    fabric.pass(true, 200).sweep();
    assertThat(tune()).contains("No change", "apart");
    fabric.pass(true, 200).sweep();
    assertThat(tune()).contains("it takes 2 to turn firm");
  }

  @ParameterizedTest
  @CsvSource({"0.5, 100, No change", "0.5, 50, Applied rollback", "0.001, 100, Applied rollback"})
  void aJobThatEndsAfterAChangeExcusesItsOwnTrafficOnly(double load, int gbpsLeft, String outcome) {
    cluster.file(cluster.host("n5").load(load).start(1));
    fabric.sweep();
    fabric.pass(true, 300).sweep();
    fabric.pass(true, 300).sweep();
    assertThat(tune()).startsWith("Applied firm");
    cluster.file(cluster.host("n5").end(1));
    cluster.judgeJobs();
    fabric.pass(false, gbpsLeft).sweep();
    fabric.pass(false, gbpsLeft).sweep();

    assertThat(tune()).startsWith(outcome);
  }

  @ParameterizedTest
  @CsvSource({
    "210, Applied revert, 3, 2",
    "231, No change: strict raised steady throughput by 10%, 50, 3"
  })
  void strictStaysOnlyIfItRaisesThroughput(int gbps, String outcome, int timer, int changes)
      throws IOException {
    configure(true, "strict: {threshold: 10},");
    twoWindowsWithVictims();
    assertThat(tune()).startsWith("Applied gentle");
    windowsWithVictims(2, 200);
    assertThat(tune()).startsWith("Applied firm");
    windowsWithVictims(4, 210);
    assertThat(tune()).startsWith("Applied strict");
    windowsWithVictims(2, gbps);
    assertThat(tune()).startsWith(outcome);
    windowsWithVictims(2, gbps);
    assertThat(tune()).startsWith("No change: the traffic is as it was");

    assertThat(conf).content().contains("ccti_timer 0 " + timer + "\n");
    for (int left = changes; left > 0; left--) {
      assertThat(tune("--rollback")).startsWith("Applied rollback");
    }
    assertThat(conf).content().contains("threshold 2\n");
  }

  @Test
  void withoutStrictOrWithoutApplyThereAreNoTrials() throws IOException {
    configure(false, "strict: {threshold: 10},");
    twoWindowsWithVictims();
    assertThat(tune()).startsWith("Advised firm");
    configure(true, "");
    assertThat(tune()).startsWith("Applied firm");
    windowsWithVictims(4, 200);
    assertThat(tune()).startsWith("No change").contains("firm already");
  }

  @Test
  void strictMustDifferFromTheOthers() throws IOException {
    configure(
        true,
        "gentle: {threshold: 10, marking_rate: 15, ccti_timer: 50}, strict: {threshold: 10},");
    assertThat(tune()).contains("congestion.strict", "is the same as");
  }

  @Test
  void anEditPausesTuningUntilItIsResumed() throws Exception {
    twoWindowsWithVictims();
    assertThat(tune("--resume")).contains("not paused");
    assertThat(tune()).startsWith("Applied firm");
    Files.writeString(conf, Files.readString(conf).replace("threshold 10", "threshold 6"));
    assertThat(tune()).contains("Declined", "--resume");

    assertThat(tune("--resume")).startsWith("Applied resume");
    assertThat(tune("--rollback")).contains("no change to roll back");
    fabric.pass(true, 200).sweep();
    fabric.pass(true, 200).sweep();
    assertThat(tune()).contains("Applied firm", "threshold 10  # from 6", "4  # yours is 10");
    assertThat(tune("--rollback")).contains("Applied rollback", "threshold 6  # from 10");
  }

  @Test
  void aMalformedLineIsNamedAndTheFileLeftAlone() throws Exception {
    twoWindowsWithVictims();
    for (String line :
        List.of(
            "cc_sw_cong_setting_threshold 16",
            "cc_sw_cong_setting_threshold -1",
            "cc_sw_cong_setting_threshold",
            "cc_sw_cong_setting_threshold 3 4",
            "cc_sw_cong_setting_marking_rate many",
            "cc_ca_cong_setting_ccti_timer 50",
            "cc_ca_cong_setting_ccti_increase 16 1",
            "CC_SW_CONG_SETTING_THRESHOLD 3",
            "\uFEFFcongestion_control TRUE")) {
      Files.writeString(conf, line + "\n" + SITE);

      StoredCluster.Output output = cluster.bhealth("congestion", "tune");

      assertThat(output.exit()).as(line).isEqualTo(1);
      assertThat(output.out()).as(line).contains("Declined", "line 1: ");
      assertThat(Files.readString(conf)).isEqualTo(line + "\n" + SITE);
    }
    assertThat(opensm.loaded()).isEmpty();
  }

  private void twoWindowsWithVictims() {
    fabric.sweep();
    fabric.pass(true, 200).sweep();
    fabric.pass(true, 200).sweep();
  }

  private void windowsWithVictims(int count, int gbps) {
    for (int window = 0; window < count; window++) {
      fabric.pass(true, gbps).sweep();
    }
  }

  private String tune(String... flags) {
    StoredCluster.Output output =
        cluster.bhealth(
            Stream.concat(Stream.of("congestion", "tune"), Stream.of(flags))
                .toArray(String[]::new));
    return output.out() + output.err();
  }

  private void configure(boolean apply) throws IOException {
    configure(apply, "firm: {threshold: 10},");
  }

  private void configure(boolean apply, String settings) throws IOException {
    Files.writeString(
        dir.resolve("bhealth.yaml"),
        "store: store.db\ncongestion: {apply: %s, %s opensm_conf: '%s', reload_command: [kill, -HUP, '%d']}\n"
            .formatted(apply, settings, conf, opensm.pid()));
  }
}
