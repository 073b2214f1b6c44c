package io.bhealth.host;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.LongSummaryStatistics;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BackoffTest {
  private static final Instant NOW = Instant.parse("2026-01-01T00:00:00Z");

  @ParameterizedTest
  @CsvSource({
    "1, false, 1000",
    "3, false, 4000",
    "40, false, 30000",
    "1, true, 16000",
    "2, true, 30000"
  })
  void hostsSpreadOverAWindowThatDoubles(int failures, boolean overloaded, long most) {
    Random random = new Random(1);
    LongSummaryStatistics waits = new LongSummaryStatistics();
    for (int host = 0; host < 500; host++) {
      Backoff backoff = Backoff.NONE;
      for (int failure = 0; failure < failures; failure++) {
        backoff = backoff.after("refused", overloaded, NOW, random);
      }
      waits.accept(backoff.left(NOW).toMillis());
      assertThat(backoff.left(NOW.minusSeconds(3600))).as("the clock stepped back").isZero();
    }
    assertThat(waits.getMin()).isBetween(most / 4, most * 3 / 10);
    assertThat(waits.getMax()).isBetween(most * 9 / 10, most);
  }
}
