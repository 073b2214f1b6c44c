package io.bhealth.model.verify;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How a verification's load ended.
 *
 * @param exitStatus null unless it ended by itself
 * @param time by the same clock as {@link Trial#began}
 */
public record LoadEnd(Cause cause, @Nullable Integer exitStatus, Instant time) {
  /** What ended it. */
  public enum Cause {
    EXITED,
    TIME_UP,
    INTERRUPTED,
    NOT_RUN
  }
}
