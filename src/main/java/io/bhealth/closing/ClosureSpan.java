package io.bhealth.closing;

import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.Internal;
import io.bhealth.model.Labels;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One time that bhealth had a host closed, or would have had.
 *
 * @param rehearsed whether it is a would-close, which closed nothing
 * @param start null if retention has removed the decision to close
 * @param end null while it stands
 * @param fault the worst that it was closed for
 */
@Internal
public record ClosureSpan(
    String host,
    boolean rehearsed,
    @Nullable Instant start,
    @Nullable End end,
    @Nullable Finding fault,
    boolean inIncident) {

  /** With {@link Ending#UNKNOWN}, the time is the latest that it can have been. */
  public record End(Instant time, Ending how) {}

  /** How a closure can end. */
  public enum Ending {
    VERIFIED,
    BY_ITSELF,
    BY_HAND,
    /** Opened with nothing mended: to leave room under the cap, or as another machine's fault. */
    RELEASED,
    TAKEN_OVER,
    LEFT_LSF,
    UNKNOWN;

    public boolean isRepair() {
      return this == VERIFIED || this == BY_ITSELF || this == BY_HAND;
    }
  }

  /** Its one cause: {@code incident}, a kind of finding, or {@code unknown}. */
  public String cause() {
    if (inIncident) {
      return "incident";
    }
    return fault == null || fault.kind() == FindingKind.UNMEASURED
        ? "unknown"
        : Labels.of(fault.kind());
  }

  public boolean hasUnknownEnd() {
    return end != null && end.how() == Ending.UNKNOWN;
  }
}
