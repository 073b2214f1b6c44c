package io.bhealth.report.csv;

import io.bhealth.model.Internal;
import io.bhealth.model.Labels;
import io.bhealth.report.json.PeriodJson;
import io.bhealth.report.period.BadCable;
import io.bhealth.report.period.Downtime;
import io.bhealth.report.period.Figures;
import io.bhealth.report.period.JobCounts;
import io.bhealth.report.period.Period;
import io.bhealth.report.period.PeriodReport;
import io.bhealth.report.period.RepairTimes;
import io.bhealth.report.text.PeriodWords;
import io.bhealth.store.PeriodRows;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A period as one table with a figure a row. Each row has the times that it was counted between.
 */
@Internal
public final class PeriodCsv {
  private static final List<String> COLUMNS =
      List.of("section", "item", "measure", "value", "from", "to", "note");
  private static final String ALL = "all";

  private final List<Map<String, Object>> rows = new ArrayList<>();

  private PeriodCsv() {}

  public static void write(Appendable out, PeriodReport report) throws IOException {
    PeriodCsv csv = new PeriodCsv();
    Figures.Closures closures = report.figures().closures();
    JobCounts jobs = report.figures().jobs();
    csv.gap(
        List.of("closed", "would_close", "repairs", "cables"),
        report.period(),
        closures == null ? null : closures.period());
    csv.gap(List.of("jobs"), report.period(), jobs == null ? null : jobs.period());
    if (closures != null) {
      csv.downtime("closed", closures.closed(), closures.period());
      csv.downtime("would_close", closures.wouldClose(), closures.period());
      csv.repairs(closures.repairs(), closures.period());
      for (BadCable cable : report.cables()) {
        csv.add(
            "cables",
            cable.name(),
            PeriodJson.figures(cable),
            closures.period(),
            "serial "
                + Objects.toString(cable.serial(), PeriodWords.UNKNOWN)
                + "; "
                + cable.worst().summaryWithLoad());
      }
    }
    if (jobs != null) {
      csv.jobs(jobs);
    }
    for (Figures slice : report.slices()) {
      csv.add(
          "series",
          ALL,
          PeriodJson.sums(slice),
          slice.period(),
          slice.isWhole() ? "" : "not all on record");
    }
    Map<String, @Nullable Object> before = new LinkedHashMap<>();
    report
        .changes()
        .forEach(change -> before.put(change.measure().key(), PeriodJson.number(change.before())));
    csv.add("before", ALL, before, report.before().period(), "");
    Csv.write(out, COLUMNS, csv.rows);
  }

  /** A row without a value for the part of the period that is not on record. */
  private void gap(List<String> sections, Period asked, @Nullable Period known) {
    if (!asked.equals(known)) {
      Period gap = known == null ? asked : new Period(asked.from(), known.from());
      sections.forEach(section -> row(section, ALL, "not_on_record", null, gap, ""));
    }
  }

  private void downtime(String section, Downtime.ByCause downtime, Period period) {
    add(section, ALL, PeriodJson.figures(downtime), period, "");
    row(section, ALL, "end_unknown", downtime.endUnknown(), period, "");
    downtime
        .causes()
        .forEach((cause, part) -> add(section, cause, PeriodJson.figures(part), period, ""));
  }

  private void repairs(RepairTimes repairs, Period period) {
    times(ALL, repairs.all(), period);
    repairs.ways().forEach((how, times) -> times(Labels.of(how), times, period));
    repairs
        .unrepaired()
        .forEach((how, count) -> row("unrepaired", Labels.of(how), "count", count, period, ""));
    row("unrepaired", "still-closed", "count", repairs.stillClosed().size(), period, "");
  }

  /** No repair has no median, and that is not unknown. */
  private void times(String item, RepairTimes.Spread times, Period period) {
    add(
        "repairs",
        item,
        times.count() == 0 ? Map.of("count", 0) : PeriodJson.figures(times),
        period,
        "");
  }

  private void jobs(JobCounts jobs) {
    add("jobs", ALL, PeriodJson.figures(jobs.all()), jobs.period(), "");
    add("jobs", "met-faults", PeriodJson.figures(jobs.metFaults()), jobs.period(), "");
    JobCounts.RAN.forEach(
        outcome ->
            add(
                "jobs",
                Labels.of(outcome),
                PeriodJson.figures(jobs.of(outcome)),
                jobs.period(),
                ""));
    row("jobs", "refused", "jobs", jobs.of(PeriodRows.Outcome.REFUSED).jobs(), jobs.period(), "");
  }

  private void add(
      String section,
      String item,
      Map<String, @Nullable Object> figures,
      Period period,
      String note) {
    figures.forEach((measure, value) -> row(section, item, measure, value, period, note));
  }

  private void row(
      String section,
      String item,
      String measure,
      @Nullable Object value,
      Period period,
      String note) {
    Map<String, @Nullable Object> row = PeriodJson.period(period);
    row.put("section", section);
    row.put("item", item);
    row.put("measure", measure);
    row.put("value", value);
    row.put("note", value == null ? PeriodWords.UNKNOWN : note);
    rows.add(row);
  }
}
