package io.bhealth.report.text;

import static java.util.Objects.requireNonNull;

import io.bhealth.closing.ClosureSpan;
import io.bhealth.model.Internal;
import io.bhealth.model.Words;
import io.bhealth.report.period.Change;
import io.bhealth.report.period.Downtime;
import io.bhealth.report.period.Figures;
import io.bhealth.report.period.JobCounts;
import io.bhealth.report.period.Period;
import io.bhealth.report.period.PeriodReport;
import io.bhealth.report.period.RepairTimes;
import io.bhealth.store.PeriodRows;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The sentences and figures that the text and the page of a period share. */
@Internal
public final class PeriodWords {
  public static final String UNKNOWN = "unknown";

  private PeriodWords() {}

  /** What is not on record, and why. */
  public static List<String> caveats(PeriodReport report, Style style) {
    Instant began = report.began();
    if (began == null) {
      return List.of("No poller has run on this store, so nothing is known.");
    }
    List<String> caveats = new ArrayList<>();
    Instant earliest = report.before().period().from();
    if (began.isAfter(earliest) && began.isAfter(report.findingsFrom())) {
      caveats.add(
          "bhealth first ran at "
              + style.time(began)
              + ", so "
              + reach(report, began)
              + " unknown.");
    } else if (report.findingsFrom().isAfter(earliest)) {
      caveats.add(expired("Closures and faults", "findings", report, report.findingsFrom(), style));
    }
    if (report.jobsFrom().isAfter(earliest) && report.jobsFrom().isAfter(began)) {
      caveats.add(expired("Jobs", "jobs", report, report.jobsFrom(), style));
    }
    Figures.Closures closures = report.figures().closures();
    int unended =
        closures == null ? 0 : closures.closed().endUnknown() + closures.wouldClose().endUnknown();
    if (unended > 0) {
      caveats.add(
          "The end of "
              + Words.count(unended, "closure")
              + ", real or would-be, is not on record. Those hours are unknown, and left out.");
    }
    return caveats;
  }

  /** {@code 41.5 host-hours in 6 closures of 5 hosts}. */
  public static String downtime(Downtime.ByCause all) {
    Downtime downtime = all.total();
    return downtime.closures() == 0
        ? all.isEmpty() ? "none" : UNKNOWN
        : "%s host-hours in %s of %s"
            .formatted(
                number(downtime.hostHours()),
                Words.count(downtime.closures(), "closure"),
                Words.count(downtime.hosts(), "host"));
  }

  public static String ending(ClosureSpan.Ending how) {
    return switch (how) {
      case VERIFIED -> "verified";
      case BY_ITSELF -> "by itself";
      case BY_HAND -> "by hand";
      case RELEASED -> "opened by bhealth without a repair";
      case TAKEN_OVER -> "taken over by someone else";
      case LEFT_LSF -> "left LSF";
      case UNKNOWN -> UNKNOWN;
    };
  }

  /** Empty if every closure that ended was repaired. */
  public static String unrepaired(RepairTimes repairs) {
    return repairs.unrepaired().entrySet().stream()
        .filter(way -> way.getValue() > 0)
        .map(way -> way.getValue() + " " + ending(way.getKey()))
        .collect(Collectors.joining(", "));
  }

  /** How long a closure had stood at the period's end. */
  public static String closedFor(ClosureSpan span, Period period) {
    Instant start = span.start();
    return start == null ? UNKNOWN : Words.duration(Duration.between(start, period.to()));
  }

  /** A dash where there was nothing to time. */
  public static String length(@Nullable Double hours) {
    return hours == null ? "-" : Words.duration(Duration.ofSeconds(Math.round(hours * 3600)));
  }

  /** {@code 12 of 3,400 jobs (0.35%) met faults, with 96 of 51,000 slot-hours (0.19%)}. */
  public static String jobs(JobCounts counts) {
    JobCounts.Work hit = counts.metFaults();
    JobCounts.Work all = counts.all();
    if (all.jobs() == 0) {
      return "No job was reported.";
    }
    String slotHours =
        hit.slotHours() == null || all.slotHours() == null
            ? "unknown slot-hours"
            : number(hit.slotHours())
                + " of "
                + number(all.slotHours())
                + " slot-hours"
                + share(hit.knownSlotHours(), all.knownSlotHours());
    return "%s of %s job%s%s met faults, with %s."
        .formatted(
            number(hit.jobs()),
            number(all.jobs()),
            all.jobs() == 1 ? "" : "s",
            share((double) hit.jobs(), (double) all.jobs()),
            slotHours);
  }

  /** What the figures of jobs leave out. */
  public static List<String> jobCaveats(JobCounts counts) {
    List<String> caveats = new ArrayList<>();
    long unmeasured = counts.of(PeriodRows.Outcome.INCOMPLETE).jobs();
    long refused = counts.of(PeriodRows.Outcome.REFUSED).jobs();
    if (unmeasured > 0) {
      caveats.add(
          "Not fully measured, so they may have met faults too: "
              + Words.count(unmeasured, "job")
              + ".");
    }
    if (counts.all().slotsUnknown() > 0) {
      caveats.add(
          "Slots unknown, so left out of the slot-hours: %s, of which %d met faults."
              .formatted(
                  Words.count(counts.all().slotsUnknown(), "job"),
                  counts.metFaults().slotsUnknown()));
    }
    if (refused > 0) {
      caveats.add(
          "Turned away by a faulty host and not yet run, so not counted: "
              + Words.count(refused, "job")
              + ".");
    }
    return caveats;
  }

  /** {@code +12.5 (+40%)}. */
  public static String change(Change change) {
    Double difference = change.difference();
    if (difference == null) {
      return UNKNOWN;
    }
    String amount = number(Math.abs(difference));
    if (amount.equals("0")) {
      return "none";
    }
    String sign = difference > 0 ? "+" : "-";
    double before = requireNonNull(change.before());
    return sign
        + amount
        + (before == 0 ? "" : " (" + sign + Words.percent(Math.abs(difference) / before) + ")");
  }

  /**
   * Empty if no change is known. Without would-close at a site that has none, and without the
   * median unless both periods have one.
   */
  public static List<Change> changes(PeriodReport report) {
    if (report.changes().stream().allMatch(change -> change.difference() == null)) {
      return List.of();
    }
    Figures.Closures closures = report.figures().closures();
    boolean rehearsing = closures != null && !closures.wouldClose().isEmpty();
    return report.changes().stream()
        .filter(
            change ->
                change.measure() != Change.Measure.WOULD_CLOSE_HOST_HOURS
                    || rehearsing
                    || Objects.requireNonNullElse(change.before(), 0.0) > 0)
        .filter(
            change ->
                change.measure() != Change.Measure.MEDIAN_REPAIR_HOURS
                    || change.difference() != null)
        .toList();
  }

  /**
   * {@code 51,000}, {@code 41.5}, {@code 0.18} or {@code <0.01}: a little is never shown as
   * nothing.
   */
  public static String number(@Nullable Number number) {
    if (number == null) {
      return UNKNOWN;
    }
    double value = number.doubleValue();
    if (value < 1) {
      return value < 1e-6
          ? "0"
          : value < 0.01
              ? "<0.01"
              : String.format(Locale.ROOT, "%.2f", value).replaceFirst("\\.?0+$", "");
    }
    return String.format(Locale.ROOT, value < 1000 ? "%,.1f" : "%,.0f", value)
        .replaceFirst("\\.0$", "");
  }

  private static String share(double part, double whole) {
    return whole == 0 ? "" : " (" + Words.percent(part / whole) + ")";
  }

  private static String expired(
      String what, String key, PeriodReport report, Instant time, Style style) {
    return "%s before %s have expired (retention.%s), so for them %s unknown."
        .formatted(what, style.time(time), key, reach(report, time));
  }

  private static String reach(PeriodReport report, Instant knownFrom) {
    if (!knownFrom.isAfter(report.period().from())) {
      return "the period before is";
    }
    return knownFrom.isBefore(report.period().to())
        ? "the figures count from then, and what came before is"
        : "all of this period is";
  }
}
