package io.bhealth.report.text;

import io.bhealth.closing.ClosureSpan;
import io.bhealth.model.Internal;
import io.bhealth.model.Labels;
import io.bhealth.model.Words;
import io.bhealth.report.period.BadCable;
import io.bhealth.report.period.Change;
import io.bhealth.report.period.Downtime;
import io.bhealth.report.period.Figures;
import io.bhealth.report.period.JobCounts;
import io.bhealth.report.period.Period;
import io.bhealth.report.period.PeriodReport;
import io.bhealth.report.period.RepairTimes;
import io.bhealth.store.PeriodRows;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A period, for a terminal or a mail. */
@Internal
public final class PeriodText {
  private static final int MOST_STILL_CLOSED = 10;

  private final Page page;

  private PeriodText(Style style) {
    this.page = new Page(style);
  }

  public static String of(PeriodReport report, Style style) {
    PeriodText text = new PeriodText(style);
    Period period = report.period();
    text.page.line(
        "Report for "
            + style.span(period.from(), period.to())
            + " ("
            + Words.duration(period.length())
            + ")");
    PeriodWords.caveats(report, style).forEach(text.page::line);
    Figures.Closures closures = report.figures().closures();
    if (closures == null) {
      text.heading("Closures, repairs and cables: unknown");
    } else {
      text.downtime("Closed by bhealth", closures.closed());
      if (!closures.wouldClose().isEmpty()) {
        text.downtime(
            "Would have been closed, but stayed open (observe mode)", closures.wouldClose());
      }
      text.repairs(closures.repairs(), period);
    }
    text.jobs(report.figures().jobs());
    if (closures != null) {
      text.cables(report.cables());
    }
    text.changes(report, style);
    return text.page.text();
  }

  private void downtime(String title, Downtime.ByCause downtime) {
    heading(title + ": " + PeriodWords.downtime(downtime));
    if (!downtime.causes().isEmpty()) {
      Table table = new Table("CAUSE", "HOST-HOURS", "CLOSURES", "HOSTS");
      downtime
          .causes()
          .forEach(
              (cause, part) ->
                  table.row(
                      cause, PeriodWords.number(part.hostHours()), part.closures(), part.hosts()));
      page.table(table);
    }
  }

  private void repairs(RepairTimes repairs, Period period) {
    heading(
        "Time to repair, from closing to opening: " + Words.count(repairs.all().count(), "repair"));
    if (repairs.all().count() > 0) {
      Table table = new Table("OPENED", "COUNT", "MEDIAN", "90%", "LONGEST");
      BiConsumer<String, RepairTimes.Spread> row =
          (how, times) ->
              table.row(
                  how,
                  times.count(),
                  PeriodWords.length(times.median()),
                  PeriodWords.length(times.p90()),
                  PeriodWords.length(times.longest()));
      repairs.ways().forEach((how, times) -> row.accept(PeriodWords.ending(how), times));
      row.accept("all", repairs.all());
      page.table(table);
    }
    if (!PeriodWords.unrepaired(repairs).isEmpty()) {
      page.line("Ended otherwise: " + PeriodWords.unrepaired(repairs) + ".");
    }
    List<ClosureSpan> closed = repairs.stillClosed();
    if (!closed.isEmpty()) {
      page.line(
          "Still closed at the end: "
              + closed.stream()
                  .limit(MOST_STILL_CLOSED)
                  .map(span -> span.host() + " (" + PeriodWords.closedFor(span, period) + ")")
                  .collect(Collectors.joining(", "))
              + (closed.size() > MOST_STILL_CLOSED
                  ? " and " + (closed.size() - MOST_STILL_CLOSED) + " more."
                  : "."));
    }
  }

  private void jobs(@Nullable JobCounts counts) {
    heading("Jobs: " + (counts == null ? PeriodWords.UNKNOWN : PeriodWords.jobs(counts)));
    if (counts == null) {
      return;
    }
    if (counts.all().jobs() > 0) {
      Table table = new Table("VERDICT", "JOBS", "SLOT-HOURS").withStatusIn("VERDICT");
      for (PeriodRows.Outcome outcome : JobCounts.RAN) {
        JobCounts.Work work = counts.of(outcome);
        table.row(
            Labels.of(outcome),
            PeriodWords.number(work.jobs()),
            PeriodWords.number(work.slotHours()));
      }
      page.table(table);
    }
    PeriodWords.jobCaveats(counts).forEach(page::line);
  }

  private void cables(List<BadCable> cables) {
    heading(
        "Worst cables"
            + (cables.isEmpty()
                ? ": none had a fault on record"
                : ", hosts' first, then those between switches"));
    if (!cables.isEmpty()) {
      Table table = new Table("END", "OTHER END", "SERIAL", "HOST-HOURS", "JOBS", "WORST FAULT");
      for (BadCable cable : cables) {
        table.row(
            cable.oneEnd(),
            Objects.toString(cable.otherEnd(), PeriodWords.UNKNOWN),
            Objects.toString(cable.serial(), PeriodWords.UNKNOWN),
            cable.host() == null ? null : PeriodWords.number(cable.closed().hostHours()),
            cable.jobs(),
            cable.worst().summaryWithLoad());
      }
      page.table(table);
    }
  }

  private void changes(PeriodReport report, Style style) {
    Period before = report.before().period();
    List<Change> changes = PeriodWords.changes(report);
    if (changes.isEmpty()) {
      heading("Change from the period before: unknown");
      return;
    }
    heading("Change from " + style.span(before.from(), before.to()));
    Table table = new Table("FIGURE", "THIS PERIOD", "BEFORE", "CHANGE");
    for (Change change : changes) {
      table.row(
          change.measure().words(),
          PeriodWords.number(change.value()),
          PeriodWords.number(change.before()),
          PeriodWords.change(change));
    }
    page.table(table);
  }

  private void heading(String words) {
    page.gap();
    page.line(words);
  }
}
