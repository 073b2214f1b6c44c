package io.bhealth.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.testing.InMemory;
import io.bhealth.testing.Integration;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Integration
class CampaignTest {

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aSpellMeetsTheTargetsWhereBothBaselinesMiss(
      boolean sweeps, @TempDir(factory = InMemory.class) Path work) {
    List<Score> scores =
        Campaign.playAll(work, new Plan(1, 1, sweeps, EnumSet.allOf(LookAlike.class), null));
    Score bhealth = scores.get(0);

    assertThat(bhealth.meetsTargets()).as(String.join("\n", bhealth.mistakes)).isTrue();
    assertThat(bhealth.get(Measure.REFUSED_BY_SOUND)).isZero();
    assertThat(bhealth.get(Measure.FAULTS)).isEqualTo(20);
    assertThat(bhealth.get(Measure.RISES_BLAMED)).isPositive();
    assertThat(scores.get(1).get(Measure.MISSED)).isPositive();
    assertThat(scores.get(2).get(Measure.LEFT_CLOSED)).isPositive();
    assertThat(scores.get(2).get(Measure.WRONGLY_BLAMED)).isPositive();
  }
}
