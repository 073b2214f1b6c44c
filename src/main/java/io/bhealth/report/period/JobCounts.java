package io.bhealth.report.period;

import io.bhealth.model.Internal;
import io.bhealth.store.PeriodRows;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The jobs that ran in a period, by their verdicts. */
@Internal
public final class JobCounts {
  public static final List<PeriodRows.Outcome> FAULTS =
      List.of(PeriodRows.Outcome.DEGRADED, PeriodRows.Outcome.ERRORS, PeriodRows.Outcome.CONGESTED);

  /** A refused job never ran. */
  public static final List<PeriodRows.Outcome> RAN =
      Stream.of(PeriodRows.Outcome.values())
          .filter(outcome -> outcome != PeriodRows.Outcome.REFUSED)
          .toList();

  /** Some jobs, and the slot-hours within the period of those whose slots are known. */
  public record Work(long jobs, double knownSlotHours, long slotsUnknown) {
    static final Work NONE = new Work(0, 0, 0);

    /** Null if no job's slots are known. */
    public @Nullable Double slotHours() {
      return jobs > 0 && slotsUnknown == jobs ? null : knownSlotHours;
    }

    Work plus(Work more) {
      return new Work(
          jobs + more.jobs, knownSlotHours + more.knownSlotHours, slotsUnknown + more.slotsUnknown);
    }
  }

  private final Period period;
  private final Map<PeriodRows.Outcome, Work> work = new EnumMap<>(PeriodRows.Outcome.class);

  JobCounts(Period period) {
    this.period = period;
  }

  /** The part of the period that they were counted in. */
  public Period period() {
    return period;
  }

  public Work all() {
    return sum(RAN);
  }

  public Work metFaults() {
    return sum(FAULTS);
  }

  public Work of(PeriodRows.Outcome outcome) {
    return work.getOrDefault(outcome, Work.NONE);
  }

  void add(PeriodRows.Job job) {
    if (period.meets(job.start(), job.end())) {
      work.merge(
          job.outcome(),
          new Work(
              1, job.slots() * period.hoursOf(job.start(), job.end()), job.slots() == 0 ? 1 : 0),
          Work::plus);
    }
  }

  private Work sum(List<PeriodRows.Outcome> outcomes) {
    return outcomes.stream().map(this::of).reduce(Work.NONE, Work::plus);
  }
}
