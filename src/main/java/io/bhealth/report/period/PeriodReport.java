package io.bhealth.report.period;

import io.bhealth.model.Internal;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a period cost.
 *
 * @param slices the period hour by hour, day by day, or by weeks
 * @param began when bhealth first ran; null if no poller has
 * @param findingsFrom closures before this may have expired, and jobs before {@code jobsFrom}
 */
@Internal
public record PeriodReport(
    Figures figures,
    Figures before,
    List<Figures> slices,
    List<BadCable> cables,
    @Nullable Instant began,
    Instant findingsFrom,
    Instant jobsFrom) {

  public Period period() {
    return figures.period();
  }

  public List<Change> changes() {
    return Change.between(before, figures);
  }
}
