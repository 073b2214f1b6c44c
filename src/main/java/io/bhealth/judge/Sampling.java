package io.bhealth.judge;

import io.bhealth.model.Internal;
import io.bhealth.model.RunWindow;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a host's own samples say in place of a job's hooks. The window runs from the last sample
 * before the job to the first after it, so its traffic may not all be the job's. Its errors are
 * those of the steps that touch the job's time.
 *
 * @param window null if no sample tells anything
 * @param reach how much of the job's time that is
 * @param rebooted when the host came up again, if it went down under the job
 * @param touching the rises of those steps, and {@code inside} of the steps that lie within the job
 */
@Internal
public record Sampling(
    Gap gap,
    @Nullable RunWindow window,
    Reach reach,
    @Nullable Instant rebooted,
    List<Tally> touching,
    List<Tally> inside) {
  /** How far the samples go. */
  public enum Reach {
    WHOLE,
    FROM_THE_MIDDLE,
    TO_THE_MIDDLE,
    /** The same, until the host's next sample comes. */
    AWAITED
  }

  boolean saysAnything() {
    return window != null || rebooted != null || reach == Reach.AWAITED;
  }

  /** The run that it stands for, given what the hooks have of it. */
  HostRun asRun(@Nullable HostRun hooked) {
    if (window == null && hooked != null) {
      return hooked.with(this);
    }
    HostRun.State state =
        switch (reach) {
          case WHOLE -> gap.running() ? HostRun.State.RUNNING : HostRun.State.ENDED;
          case FROM_THE_MIDDLE -> HostRun.State.NO_START;
          case TO_THE_MIDDLE, AWAITED -> HostRun.State.NO_END;
        };
    return new HostRun(
        gap.host(),
        state,
        gap.time().start(),
        window,
        List.of(),
        List.of(),
        null,
        touching,
        this,
        List.of());
  }
}
