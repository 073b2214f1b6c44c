package io.bhealth.poller;

import static io.bhealth.poller.ScriptedMonth.DAY;
import static io.bhealth.poller.ScriptedMonth.END;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.bhealth.lsf.Dialect;
import io.bhealth.poller.ScriptedMonth.Job;
import io.bhealth.poller.ScriptedMonth.Outage;
import io.bhealth.testing.InMemory;
import io.bhealth.testing.Integration;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The sums of {@code report} against a count, minute by minute, of what the month's script says.
 */
@Integration
class PeriodMonthTest {
  private static PollerRig rig;
  private static ScriptedMonth month;

  @BeforeAll
  static void play(@TempDir(factory = InMemory.class) Path dir) throws Exception {
    rig = new PollerRig(dir, Dialect.IBM, 0, ScriptedMonth.CONFIG);
    month = new ScriptedMonth(rig);
    month.play();
  }

  @AfterAll
  static void close() {
    rig.close();
  }

  /** In days. The journal of rounds has only the last seven. */
  @ParameterizedTest
  @CsvSource({"0, 31", "24, 31", "2.5, 9.25", "9, 21", "20, 20.5"})
  void theSumsAgreeWithTheScript(double firstDay, double lastDay) throws Exception {
    int from = (int) (firstDay * DAY);
    int to = (int) (lastDay * DAY);
    JsonNode report = report(from, to);

    assertDowntime(report.get("closed"), month.closures, from, to);
    assertDowntime(report.get("would_close"), month.wouldClose, from, to);

    JsonNode repairs = report.get("repairs");
    List<Outage> ended =
        month.closures.stream().filter(one -> one.to() > from && one.to() <= to).toList();
    List<String> ways = List.of("verified", "by-itself", "by-hand");
    assertTimes(repairs, only(ended, one -> ways.contains(one.ending())));
    ways.forEach(
        way ->
            assertTimes(
                repairs.at("/by_ending/" + way), only(ended, one -> one.ending().equals(way))));
    for (String way : List.of("taken-over", "left-lsf", "released")) {
      assertThat(repairs.requiredAt("/ended_otherwise/" + way).asInt())
          .as(way)
          .isEqualTo(only(ended, one -> one.ending().equals(way)).size());
    }
    assertThat(repairs.get("still_closed").findValuesAsText("host"))
        .containsExactlyInAnyOrderElementsOf(
            only(month.closures, one -> one.from() < to && one.to() > to).stream()
                .map(Outage::host)
                .toList());

    assertWork(report.at("/jobs/all"), month.jobs, from, to);
    assertWork(
        report.at("/jobs/met_faults"),
        only(month.jobs, job -> job.verdict().equals("errors")),
        from,
        to);
    for (String verdict : List.of("incomplete", "running", "clean")) {
      assertWork(
          report.at("/jobs/by_verdict/" + verdict),
          only(month.jobs, job -> job.verdict().equals(verdict)),
          from,
          to);
    }

    for (JsonNode cable : report.get("cables")) {
      List<Outage> own =
          only(
              month.closures,
              one ->
                  one.host().equals(cable.get("host").asText()) && !one.cause().equals("incident"));
      assertNumber(cable.get("host_hours"), hours(own, from, to));
    }
    assertThat(
            report
                .get("series")
                .valueStream()
                .mapToDouble(day -> day.get("closed_host_hours").asDouble())
                .sum())
        .isCloseTo(hours(month.closures, from, to), within(0.01));
  }

  @Test
  void theUsualPeriodIsAWeekBesideTheWeekBefore() throws Exception {
    JsonNode report = rig.json("report");
    double week = hours(month.closures, END - 7 * DAY, END);
    double before = hours(month.closures, END - 14 * DAY, END - 7 * DAY);

    assertNumber(report.at("/change/closed_host_hours/before"), before);
    assertNumber(report.at("/change/closed_host_hours/difference"), week - before);
    assertNumber(
        report.at("/change/all_slot_hours/before"),
        slotHours(month.jobs, END - 14 * DAY, END - 7 * DAY));
    assertThat(report.get("caveats")).isEmpty();
    assertThat(report.at("/cables/0/name").asText()).isEqualTo("n7 mlx5_0/1");
  }

  @Test
  void theTimeBeforeThePollerIsUnknown() throws Exception {
    JsonNode longer = report(-5 * DAY, END);
    assertNumber(longer.at("/closed/host_hours"), hours(month.closures, 0, END));
    assertThat(longer.at("/closed/whole_period").asBoolean(true)).isFalse();
    assertThat(longer.at("/closed/from").asText()).isEqualTo(month.time(0).toString());
    assertThat(longer.at("/series/0/closed_host_hours").isNull()).isTrue();
    assertThat(longer.get("change").findValues("difference"))
        .isNotEmpty()
        .allMatch(JsonNode::isNull);
    assertThat(report(3 * DAY, 10 * DAY).get("change").findValues("before"))
        .allMatch(JsonNode::isNull);

    JsonNode earlier = report(-9 * DAY, -2 * DAY);
    assertThat(List.of("closed", "would_close", "repairs", "jobs", "cables"))
        .allMatch(part -> earlier.get(part).isNull());
    assertThat(rig.text("report --until 33d", 0))
        .contains("all of this period is unknown", "Jobs: unknown")
        .doesNotContain("none");
  }

  private static JsonNode report(int from, int to) throws IOException {
    return rig.json("report --since " + month.time(from) + " --until " + month.time(to));
  }

  private static void assertDowntime(JsonNode sums, List<Outage> outages, int from, int to) {
    List<Outage> within = only(outages, one -> minutes(one.from(), one.to(), from, to) > 0);
    Map<String, List<Outage>> causes =
        within.stream().collect(Collectors.groupingBy(Outage::cause));
    assertThat(sums.get("by_cause").fieldNames())
        .toIterable()
        .containsExactlyInAnyOrderElementsOf(causes.keySet());
    causes.forEach(
        (cause, some) ->
            assertNumber(sums.at("/by_cause/" + cause + "/host_hours"), hours(some, from, to)));
    assertNumber(sums.get("host_hours"), hours(outages, from, to));
    assertNumber(sums.get("closures"), within.size());
    assertNumber(sums.get("hosts"), (double) within.stream().map(Outage::host).distinct().count());
    assertNumber(sums.get("end_unknown"), 0);
  }

  private static void assertTimes(JsonNode times, List<Outage> repaired) {
    List<Double> hours =
        repaired.stream().map(one -> (one.to() - one.from()) / 60.0).sorted().toList();
    int count = hours.size();
    assertNumber(times.get("count"), count);
    if (count == 0) {
      assertThat(times.get("median_hours").isNull()).isTrue();
      return;
    }
    assertNumber(
        times.get("median_hours"),
        count % 2 == 1
            ? hours.get(count / 2)
            : (hours.get(count / 2 - 1) + hours.get(count / 2)) / 2);
    assertNumber(
        times.get("p90_hours"),
        hours.stream()
            .filter(bound -> 10 * only(hours, one -> one <= bound).size() >= 9 * count)
            .findFirst()
            .orElseThrow());
    assertNumber(times.get("longest_hours"), Collections.max(hours));
  }

  private static void assertWork(JsonNode work, List<Job> jobs, int from, int to) {
    List<Job> ran = only(jobs, job -> minutes(job.from(), job.to(), from, to) > 0);
    int unknown = only(ran, job -> job.slots() == 0).size();
    assertNumber(work.get("jobs"), ran.size());
    assertNumber(work.get("slots_unknown"), unknown);
    if (unknown > 0 && unknown == ran.size()) {
      assertThat(work.get("slot_hours").isNull()).isTrue();
    } else {
      assertNumber(work.get("slot_hours"), slotHours(ran, from, to));
    }
  }

  private static void assertNumber(JsonNode figure, double expected) {
    assertThat(figure.isNumber()).as("%s is a number", figure).isTrue();
    assertThat(figure.asDouble()).isCloseTo(expected, within(0.0001));
  }

  private static double hours(List<Outage> outages, int from, int to) {
    return outages.stream().mapToInt(one -> minutes(one.from(), one.to(), from, to)).sum() / 60.0;
  }

  private static double slotHours(List<Job> jobs, int from, int to) {
    return jobs.stream()
            .mapToInt(job -> job.slots() * minutes(job.from(), job.to(), from, to))
            .sum()
        / 60.0;
  }

  private static int minutes(int first, int last, int from, int to) {
    int count = 0;
    for (int minute = from; minute < to; minute++) {
      count += minute >= first && minute < last ? 1 : 0;
    }
    return count;
  }

  private static <T> List<T> only(List<T> all, Predicate<T> wanted) {
    return all.stream().filter(wanted).toList();
  }
}
