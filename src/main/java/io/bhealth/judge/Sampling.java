package io.bhealth.judge;

import io.bhealth.model.Internal;
import io.bhealth.model.PortName;
import io.bhealth.model.RunWindow;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a host's own samples say in place of a job's hooks. The window runs from the last sample
 * before the job to the first after it, so its traffic may not all be the job's. Its errors are
 * those of the steps that touch the job's time.
 *
 * @param window null if no sample tells anything
 * @param reach how much of the job's time that is
 * @param rebooted when the host came up again, if it went down under the job
 */
@Internal
public record Sampling(
    Gap gap, @Nullable RunWindow window, Reach reach, @Nullable Instant rebooted, Detail detail) {
  /**
   * What only judging needs, and is not stored.
   *
   * @param touching the rises of the steps that touch the job's time, and {@code inside} of those
   *     within it
   * @param changedAtAnEdge the ports whose worst link was seen only just before or after the job
   * @param othersInWindow whether another job was on the host between the two samples
   */
  public record Detail(
      List<Tally> touching,
      List<Tally> inside,
      Set<PortName> changedAtAnEdge,
      boolean othersInWindow) {
    public static final Detail NONE = new Detail(List.of(), List.of(), Set.of(), false);
  }

  /** How far the samples go. */
  public enum Reach {
    WHOLE,
    FROM_THE_MIDDLE,
    TO_THE_MIDDLE,
    /** The same, until the host's next sample comes. */
    AWAITED,
    /** The same, and the host has fallen silent. */
    SILENT
  }

  boolean saysAnything() {
    return window != null || rebooted != null || reach == Reach.AWAITED || reach == Reach.SILENT;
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
          case TO_THE_MIDDLE, AWAITED, SILENT -> HostRun.State.NO_END;
        };
    return new HostRun(
        gap.host(),
        state,
        gap.time().start(),
        window,
        List.of(),
        List.of(),
        null,
        detail.touching,
        this,
        List.of(),
        List.of());
  }
}
