package io.bhealth.agent;

import io.bhealth.host.Deadline;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A short burst of samples at the start. At one sample in 15 s, Java would otherwise interpret and
 * compile for an hour, at the cost of the first jobs' hooks.
 */
final class WarmUp {
  private static final int ROUNDS = 50;
  private static final Duration LONGEST = Duration.ofSeconds(3);

  private @Nullable Deadline end;
  private int rounds;

  boolean wantsMore() {
    if (end == null) {
      end = Deadline.after(LONGEST);
    }
    return !end.left().isZero() && rounds++ < ROUNDS;
  }
}
