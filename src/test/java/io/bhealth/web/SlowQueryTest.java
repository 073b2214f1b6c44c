package io.bhealth.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bhealth.testing.ManualClock;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SlowQueryTest {
  private static final Duration PATIENT = Duration.ofMinutes(1);
  private static final Instant START = Instant.parse("2026-01-05T08:00:00Z");

  private final ManualClock clock = new ManualClock(START);
  private final SlowQuery<String> query = new SlowQuery<>(clock::instant, Duration.ofMinutes(10));
  private final CompletableFuture<String> slow = new CompletableFuture<>();

  @AfterEach
  void endTheWork() {
    slow.complete("late");
  }

  @Test
  void aResultIsKeptAndThenShownWithItsTimeWhileTheNextIsCounted() {
    assertThat(query.get("a", () -> "first", PATIENT))
        .contains(new SlowQuery.Latest<>("first", START, false));
    clock.advance(Duration.ofMinutes(9));
    assertThat(query.get("a", () -> "too soon", PATIENT))
        .contains(new SlowQuery.Latest<>("first", START, false));

    clock.advance(Duration.ofMinutes(1));
    assertThat(query.get("a", slow::join, Duration.ZERO))
        .contains(new SlowQuery.Latest<>("first", START, true));
    slow.complete("second");
    assertThat(query.get("a", () -> "twice", PATIENT))
        .contains(new SlowQuery.Latest<>("second", clock.instant(), false));
  }

  @Test
  void queriesTakeTurnsAndTooManyAreRefused() {
    assertThat(query.get(0, slow::join, Duration.ZERO)).isEmpty();
    for (int key = 1; key < 4; key++) {
      assertThat(query.get(key, () -> "quick", Duration.ofMillis(20))).isEmpty();
    }
    assertThatThrownBy(() -> query.get(4, () -> "quick", PATIENT)).hasMessageContaining("too many");

    slow.complete("done");
    assertThat(query.get(3, () -> "twice", PATIENT).orElseThrow().value()).isEqualTo("quick");
  }

  @Test
  void aFailureIsToldAndNotKept() {
    Supplier<String> failing =
        () -> {
          throw new IllegalStateException("the store has gone");
        };
    assertThatThrownBy(() -> query.get("a", failing, PATIENT)).hasMessage("the store has gone");
    assertThat(query.get("a", () -> "back", PATIENT).orElseThrow().value()).isEqualTo("back");
  }
}
