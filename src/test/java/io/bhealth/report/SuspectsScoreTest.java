package io.bhealth.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.testing.Integration;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One seed of what {@code examples/score-suspects} runs on many. */
@Integration
class SuspectsScoreTest {
  @TempDir Path dir;

  @Test
  void theTopTenHoldNineOfThePlantedFaultsAndFewOthersAreListed() throws Exception {
    SuspectsScore.Result result = SuspectsScore.score(dir, 1, true);
    assertThat(result.missed()).hasSizeLessThanOrEqualTo(1);
    assertThat(result.innocent()).hasSizeLessThanOrEqualTo(2);
  }
}
