package io.bhealth.report.json;

import io.bhealth.closing.ClosureSpan;
import io.bhealth.model.CableId;
import io.bhealth.model.Internal;
import io.bhealth.model.Labels;
import io.bhealth.model.fabric.SwitchPort;
import io.bhealth.model.json.FindingJson;
import io.bhealth.model.json.Json;
import io.bhealth.report.period.BadCable;
import io.bhealth.report.period.Change;
import io.bhealth.report.period.Downtime;
import io.bhealth.report.period.Figures;
import io.bhealth.report.period.JobCounts;
import io.bhealth.report.period.Period;
import io.bhealth.report.period.PeriodReport;
import io.bhealth.report.period.RepairTimes;
import io.bhealth.report.text.PeriodWords;
import io.bhealth.report.text.Style;
import io.bhealth.store.PeriodRows;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * {@code report --json}. What is unknown is null, and a section's {@code from} says how far back it
 * is known.
 */
@Internal
public final class PeriodJson {
  private PeriodJson() {}

  public static Map<String, Object> write(PeriodReport report, Style style) {
    Figures figures = report.figures();
    Figures.Closures closures = figures.closures();
    JobCounts jobs = figures.jobs();
    Map<String, @Nullable Object> json = period(report.period());
    json.put("caveats", PeriodWords.caveats(report, style));
    json.put(
        "closed",
        closures == null ? null : downtime(closures.closed(), closures.period(), report.period()));
    json.put(
        "would_close",
        closures == null
            ? null
            : downtime(closures.wouldClose(), closures.period(), report.period()));
    json.put(
        "repairs",
        closures == null ? null : repairs(closures.repairs(), closures.period(), report.period()));
    json.put("jobs", jobs == null ? null : jobs(jobs, report.period()));
    json.put("cables", closures == null ? null : Json.list(report.cables(), PeriodJson::cable));
    json.put("series", Json.list(report.slices(), PeriodJson::slice));
    json.put("before", period(report.before().period()));
    Map<String, Object> changes = new LinkedHashMap<>();
    report.changes().forEach(change -> changes.put(change.measure().key(), change(change)));
    json.put("change", changes);
    return json;
  }

  public static Map<String, @Nullable Object> period(Period period) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("from", Values.time(period.from()));
    json.put("to", Values.time(period.to()));
    return json;
  }

  public static Map<String, @Nullable Object> figures(Downtime downtime) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("host_hours", number(downtime.hostHours()));
    json.put("closures", downtime.closures());
    json.put("hosts", downtime.hosts());
    return json;
  }

  public static Map<String, @Nullable Object> figures(Downtime.ByCause all) {
    Map<String, @Nullable Object> json = figures(all.total());
    json.put("host_hours", number(all.knownHours()));
    return json;
  }

  public static Map<String, @Nullable Object> figures(RepairTimes.Spread times) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("count", times.count());
    json.put("median_hours", number(times.median()));
    json.put("p90_hours", number(times.p90()));
    json.put("longest_hours", number(times.longest()));
    return json;
  }

  public static Map<String, @Nullable Object> figures(JobCounts.Work work) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("jobs", work.jobs());
    json.put("slot_hours", number(work.slotHours()));
    json.put("slots_unknown", work.slotsUnknown());
    return json;
  }

  public static Map<String, @Nullable Object> figures(BadCable cable) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("host_hours", number(cable.closed().hostHours()));
    json.put("closures", cable.closed().closures());
    json.put("jobs", cable.jobs());
    return json;
  }

  /** To four places, which for hours is under a second, and never with an exponent. */
  public static @Nullable Number number(@Nullable Double value) {
    if (value == null) {
      return null;
    }
    BigDecimal rounded =
        BigDecimal.valueOf(value).setScale(4, RoundingMode.HALF_EVEN).stripTrailingZeros();
    return rounded.setScale(Math.max(0, rounded.scale()), RoundingMode.UNNECESSARY);
  }

  private static Map<String, @Nullable Object> section(Period known, Period asked) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("from", Values.time(known.from()));
    json.put("whole_period", known.equals(asked));
    return json;
  }

  private static Map<String, @Nullable Object> downtime(
      Downtime.ByCause downtime, Period known, Period asked) {
    Map<String, @Nullable Object> json = section(known, asked);
    json.putAll(figures(downtime));
    json.put("end_unknown", downtime.endUnknown());
    Map<String, Object> causes = new LinkedHashMap<>();
    downtime.causes().forEach((cause, part) -> causes.put(cause, figures(part)));
    json.put("by_cause", causes);
    return json;
  }

  private static Map<String, @Nullable Object> repairs(
      RepairTimes repairs, Period known, Period asked) {
    Map<String, @Nullable Object> json = section(known, asked);
    json.putAll(figures(repairs.all()));
    Map<String, Object> ways = new LinkedHashMap<>();
    repairs.ways().forEach((how, times) -> ways.put(Labels.of(how), figures(times)));
    json.put("by_ending", ways);
    Map<String, Object> others = new LinkedHashMap<>();
    repairs.unrepaired().forEach((how, count) -> others.put(Labels.of(how), count));
    json.put("ended_otherwise", others);
    json.put("still_closed", Json.list(repairs.stillClosed(), PeriodJson::stillClosed));
    return json;
  }

  private static Map<String, @Nullable Object> stillClosed(ClosureSpan span) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("host", span.host());
    json.put("since", Values.time(span.start()));
    json.put("cause", span.cause());
    return json;
  }

  private static Map<String, @Nullable Object> jobs(JobCounts counts, Period asked) {
    Map<String, @Nullable Object> json = section(counts.period(), asked);
    json.put("all", figures(counts.all()));
    json.put("met_faults", figures(counts.metFaults()));
    Map<String, Object> verdicts = new LinkedHashMap<>();
    JobCounts.RAN.forEach(outcome -> verdicts.put(Labels.of(outcome), figures(counts.of(outcome))));
    json.put("by_verdict", verdicts);
    json.put("refused", counts.of(PeriodRows.Outcome.REFUSED).jobs());
    return json;
  }

  private static Map<String, @Nullable Object> cable(BadCable cable) {
    CableId id = cable.id();
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("name", cable.name());
    json.put("between_switches", cable.host() == null);
    json.put("host", cable.host());
    json.put("port", Objects.toString(cable.port(), null));
    json.put(
        "switch_ends",
        Json.list(
            Stream.concat(Stream.ofNullable(cable.near()), Stream.ofNullable(cable.far())).toList(),
            PeriodJson::switchEnd));
    json.put("part", id == null || id.part().isEmpty() ? null : id.part());
    json.put("serial", cable.serial());
    json.putAll(figures(cable));
    json.put("worst_finding", FindingJson.write(cable.worst()));
    return json;
  }

  private static Map<String, Object> switchEnd(SwitchPort end) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("switch", end.name());
    json.put("guid", end.guid());
    json.put("port", end.number());
    return json;
  }

  private static Map<String, @Nullable Object> slice(Figures slice) {
    Map<String, @Nullable Object> json = period(slice.period());
    json.put("whole_period", slice.isWhole());
    json.putAll(sums(slice));
    return json;
  }

  /** What the charts draw. */
  public static Map<String, @Nullable Object> sums(Figures slice) {
    Figures.Closures closures = slice.closures();
    JobCounts jobs = slice.jobs();
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("closed_host_hours", closures == null ? null : number(closures.closed().wholeHours()));
    json.put(
        "would_close_host_hours",
        closures == null ? null : number(closures.wouldClose().wholeHours()));
    json.put("fault_slot_hours", jobs == null ? null : number(jobs.metFaults().slotHours()));
    json.put("all_slot_hours", jobs == null ? null : number(jobs.all().slotHours()));
    return json;
  }

  private static Map<String, @Nullable Object> change(Change change) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("value", number(change.value()));
    json.put("before", number(change.before()));
    json.put("difference", number(change.difference()));
    return json;
  }
}
