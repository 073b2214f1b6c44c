package io.bhealth.web;

import io.bhealth.model.Internal;
import io.bhealth.model.Words;
import io.bhealth.report.period.Change;
import io.bhealth.report.period.Downtime;
import io.bhealth.report.period.Figures;
import io.bhealth.report.period.JobCounts;
import io.bhealth.report.period.PeriodReport;
import io.bhealth.report.period.RepairTimes;
import io.bhealth.report.text.PeriodWords;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** What the page of a period draws beside its tables. */
@Internal
public record PeriodPage(PeriodReport report, ZoneId zone) {
  static final String TEMPLATE = "report.jte";

  /** A headline figure. */
  public record Tile(String figure, String what, String change) {}

  /** As one file that needs no other. */
  public String asFile(Instant now) {
    return Templates.render(TEMPLATE, new Frame(zone, now, true), Map.of("report", report));
  }

  public List<Tile> tiles() {
    Optional<Figures.Closures> closures = Optional.ofNullable(report.figures().closures());
    Optional<JobCounts.Work> hit =
        Optional.ofNullable(report.figures().jobs()).map(JobCounts::metFaults);
    Optional<RepairTimes.Spread> repairs = closures.map(known -> known.repairs().all());
    return List.of(
        tile(closures.map(known -> known.closed().knownHours()), Change.Measure.CLOSED_HOST_HOURS),
        new Tile(
            repairs
                .map(all -> all.count() == 0 ? "none" : PeriodWords.length(all.median()))
                .orElse(PeriodWords.UNKNOWN),
            "median time to repair",
            repairs.map(all -> Words.count(all.count(), "repair")).orElse("")),
        tile(hit.map(JobCounts.Work::jobs), Change.Measure.FAULT_JOBS),
        tile(hit.map(JobCounts.Work::slotHours), Change.Measure.FAULT_SLOT_HOURS));
  }

  public BarChart closed() {
    return ofClosures("Host-hours closed", Figures.Closures::closed);
  }

  public BarChart wouldClose() {
    return ofClosures("Host-hours that would have been closed", Figures.Closures::wouldClose);
  }

  public BarChart faults() {
    return chart(
        "Slot-hours of jobs that met faults",
        slice ->
            Optional.ofNullable(slice.jobs())
                .map(
                    jobs ->
                        new BarChart.Reading(
                            slice.period(), jobs.period(), jobs.metFaults().slotHours())));
  }

  private BarChart ofClosures(String what, Function<Figures.Closures, Downtime.ByCause> downtime) {
    return chart(
        what,
        slice ->
            Optional.ofNullable(slice.closures())
                .map(
                    known ->
                        new BarChart.Reading(
                            slice.period(), known.period(), downtime.apply(known).wholeHours())));
  }

  private BarChart chart(String what, Function<Figures, Optional<BarChart.Reading>> read) {
    return BarChart.of(
        what,
        report.period(),
        report.slices().stream()
            .map(
                slice ->
                    read.apply(slice)
                        .orElseGet(
                            () -> new BarChart.Reading(slice.period(), slice.period(), null)))
            .toList(),
        zone);
  }

  private Tile tile(Optional<? extends Number> figure, Change.Measure measure) {
    Change change =
        report.changes().stream().filter(one -> one.measure() == measure).findFirst().orElseThrow();
    return new Tile(
        PeriodWords.number(figure.orElse(null)),
        measure.words(),
        "change: " + PeriodWords.change(change));
  }
}
