package io.bhealth.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.sim.Ran;
import io.bhealth.testing.Requires;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A slice of {@code examples/fault-campaign}. */
class FaultCampaignIT {
  @TempDir Path folder;

  @Test
  void killsLoseNothingAndCloseNothingTwice() throws Exception {
    Requires.program("perl");
    Score score = new Kills(folder, 1).run(10, soFar -> {});

    assertThat(score.broken()).isEmpty();
    assertThat(score.count("kills")).isEqualTo(10);
    assertThat(score.count("kills of the agent")).isPositive();
    assertThat(score.count("kills of the poller")).isPositive();
    assertThat(score.count("opens by bhealth")).isPositive();
  }

  @Test
  void overHttpLostAnswersAndFailoversLoseAndDoubleNothing() throws Exception {
    Requires.program("perl");
    Score score = new HttpKills(folder, 1).run(8);

    assertThat(score.broken()).isEmpty();
    assertThat(score.count("answers lost")).isPositive();
    assertThat(score.count("records stored")).isEqualTo(score.count("records made")).isPositive();
  }

  @Test
  void fullDisksAndAMissingSpoolOnlyDelayAClosure() {
    Requires.that(
        Ran.run(List.of("unshare", "-m", "true"), Map.of()).exit() == 0,
        "this test needs a mount namespace");
    List<String> command = new ArrayList<>(List.of("unshare", "-m", "java"));
    command.addAll(
        List.of("-XX:TieredStopAtLevel=1", "-cp", System.getProperty("java.class.path")));
    command.addAll(List.of(FaultCampaign.class.getName(), "outages", folder.toString()));
    command.addAll(Outages.QUICK);

    assertThat(Ran.run(command, Map.of()).ok().stdout()).contains(" 4  closes by bhealth");
  }
}
