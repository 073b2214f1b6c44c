package io.bhealth.report.period;

import io.bhealth.model.Internal;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One figure beside that of the period before. Either is null unless all of its period is on
 * record.
 */
@Internal
public record Change(Measure measure, @Nullable Double value, @Nullable Double before) {
  /** What is compared. */
  public enum Measure {
    CLOSED_HOST_HOURS("host-hours closed"),
    CLOSURES("closures"),
    WOULD_CLOSE_HOST_HOURS("host-hours that would be closed"),
    MEDIAN_REPAIR_HOURS("median hours to repair"),
    FAULT_JOBS("jobs that met faults"),
    FAULT_SLOT_HOURS("slot-hours that met faults"),
    ALL_JOBS("all jobs"),
    ALL_SLOT_HOURS("all slot-hours");

    private final String words;

    Measure(String words) {
      this.words = words;
    }

    public String words() {
      return words;
    }

    public String key() {
      return name().toLowerCase(Locale.ROOT);
    }

    private Optional<Double> in(Figures figures) {
      Optional<Figures.Closures> closures = figures.wholeClosures();
      Optional<JobCounts> jobs = figures.wholeJobs();
      return switch (this) {
        case CLOSED_HOST_HOURS -> closures.map(known -> known.closed().wholeHours());
        case CLOSURES ->
            closures
                .map(Figures.Closures::closed)
                .filter(all -> all.endUnknown() == 0)
                .map(all -> (double) all.total().closures());
        case WOULD_CLOSE_HOST_HOURS -> closures.map(known -> known.wouldClose().wholeHours());
        case MEDIAN_REPAIR_HOURS -> closures.map(known -> known.repairs().all().median());
        case FAULT_JOBS -> jobs.map(known -> (double) known.metFaults().jobs());
        case FAULT_SLOT_HOURS -> jobs.map(known -> known.metFaults().slotHours());
        case ALL_JOBS -> jobs.map(known -> (double) known.all().jobs());
        case ALL_SLOT_HOURS -> jobs.map(known -> known.all().slotHours());
      };
    }
  }

  static List<Change> between(Figures before, Figures after) {
    return Stream.of(Measure.values())
        .map(
            measure ->
                new Change(
                    measure, measure.in(after).orElse(null), measure.in(before).orElse(null)))
        .toList();
  }

  public @Nullable Double difference() {
    return value == null || before == null ? null : value - before;
  }
}
