package io.bhealth.judge;

import io.bhealth.model.Internal;
import java.time.Instant;

/**
 * A host of a job that its hooks did not measure from start to end.
 *
 * @param time when the job is known to have been there; it has no end while the job runs
 * @param overBy the same as that end where it is known; else a later time, or {@link Span#OPEN}
 * @param completed whether LSF says that the job ended well
 */
@Internal
public record Gap(String host, Kind kind, Span time, Instant overBy, boolean completed) {
  /** Which of the hooks' records are missing. */
  public enum Kind {
    NO_RECORD,
    NO_START,
    NO_END
  }

  public boolean running() {
    return time.isOpen();
  }

  /** Whether its time is all the time that the job has had there. */
  public boolean isExact() {
    return overBy.equals(time.end());
  }

  /** The most that the job can have taken. */
  public Span atMost() {
    return new Span(time.start(), overBy);
  }

  public Gap on(String keptName) {
    return new Gap(keptName, kind, time, overBy, completed);
  }
}
