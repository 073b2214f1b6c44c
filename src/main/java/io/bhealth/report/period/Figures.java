package io.bhealth.report.period;

import io.bhealth.closing.ClosureSpan;
import io.bhealth.model.Internal;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The sums of one period.
 *
 * @param closures null if none of the period is on record, and likewise {@code jobs}, which are
 *     kept less long
 */
@Internal
public record Figures(Period period, @Nullable Closures closures, @Nullable JobCounts jobs) {
  /** What was closed, in the part of the period that is on record. */
  public record Closures(
      Period period, Downtime.ByCause closed, Downtime.ByCause wouldClose, RepairTimes repairs) {
    static Closures of(List<ClosureSpan> spans, Period period) {
      List<ClosureSpan> real = spans.stream().filter(span -> !span.rehearsed()).toList();
      return new Closures(
          period,
          Downtime.ByCause.of(real, period),
          Downtime.ByCause.of(spans.stream().filter(ClosureSpan::rehearsed).toList(), period),
          RepairTimes.of(real, period));
    }
  }

  /** Empty unless all of the period is on record. */
  public Optional<Closures> wholeClosures() {
    return Optional.ofNullable(closures).filter(known -> known.period().equals(period));
  }

  /** Whether every hour and every job of the period is on record. */
  public boolean isWhole() {
    return wholeJobs().isPresent()
        && wholeClosures()
            .filter(all -> all.closed().endUnknown() == 0 && all.wouldClose().endUnknown() == 0)
            .isPresent();
  }

  public Optional<JobCounts> wholeJobs() {
    return Optional.ofNullable(jobs).filter(known -> known.period().equals(period));
  }
}
