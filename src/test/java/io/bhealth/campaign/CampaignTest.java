package io.bhealth.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.testing.InMemory;
import io.bhealth.testing.Integration;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Integration
class CampaignTest {
  @Test
  void aSliceMeetsTheTargetsWhereBothBaselinesMiss(@TempDir(factory = InMemory.class) Path work) {
    List<Score> scores = Campaign.play(work, 1, 8);
    Score bhealth = scores.get(0);

    assertThat(bhealth.mistakes).isEmpty();
    assertThat(bhealth.get("faults")).isEqualTo(7);
    assertThat(bhealth.get("rises called one job's alone")).isPositive();
    assertThat(scores.get(1).get("missed faults")).isPositive();
    assertThat(scores.get(2).get("false closures")).isPositive();
    assertThat(scores.get(2).get("rises blamed on the wrong job")).isPositive();
  }
}
