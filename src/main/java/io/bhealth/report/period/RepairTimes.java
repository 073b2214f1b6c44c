package io.bhealth.report.period;

import static java.util.Objects.requireNonNull;

import io.bhealth.closing.ClosureSpan;
import io.bhealth.model.Internal;
import io.bhealth.model.NaturalOrder;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How the closures that ended in a period did so, and how long each had stood in all.
 *
 * @param all those that were repaired, in any of the three ways
 * @param unrepaired how many ended in each of the other ways
 * @param stillClosed at the period's end, the oldest first
 */
@Internal
public record RepairTimes(
    Spread all,
    Map<ClosureSpan.Ending, Spread> ways,
    Map<ClosureSpan.Ending, Integer> unrepaired,
    List<ClosureSpan> stillClosed) {

  /**
   * The lengths are in hours, and null if none is known. {@code p90} is one that nine in ten did
   * not exceed.
   */
  public record Spread(
      int count, @Nullable Double median, @Nullable Double p90, @Nullable Double longest) {
    static Spread of(List<ClosureSpan> ended) {
      double[] hours =
          ended.stream()
              .filter(span -> span.start() != null)
              .mapToDouble(
                  span ->
                      Period.hours(
                          Duration.between(
                              requireNonNull(span.start()), requireNonNull(span.end()).time())))
              .sorted()
              .toArray();
      int timed = hours.length;
      return timed == 0
          ? new Spread(ended.size(), null, null, null)
          : new Spread(
              ended.size(),
              (hours[(timed - 1) / 2] + hours[timed / 2]) / 2,
              hours[(9 * timed + 9) / 10 - 1],
              hours[timed - 1]);
    }
  }

  static RepairTimes of(List<ClosureSpan> closures, Period period) {
    Map<ClosureSpan.Ending, List<ClosureSpan>> ended = new EnumMap<>(ClosureSpan.Ending.class);
    List<ClosureSpan> standing = new ArrayList<>();
    for (ClosureSpan span : closures) {
      ClosureSpan.End end = span.end();
      if (!Downtime.counts(span, period)) {
        continue;
      }
      if (end == null || end.time().isAfter(period.to())) {
        standing.add(span);
      } else {
        ended.computeIfAbsent(end.how(), unused -> new ArrayList<>()).add(span);
      }
    }
    List<ClosureSpan> repaired = new ArrayList<>();
    Map<ClosureSpan.Ending, Spread> ways = new EnumMap<>(ClosureSpan.Ending.class);
    Map<ClosureSpan.Ending, Integer> unrepaired = new EnumMap<>(ClosureSpan.Ending.class);
    for (ClosureSpan.Ending how : ClosureSpan.Ending.values()) {
      List<ClosureSpan> spans = ended.getOrDefault(how, List.of());
      if (how.isRepair()) {
        repaired.addAll(spans);
        ways.put(how, Spread.of(spans));
      } else if (how != ClosureSpan.Ending.UNKNOWN) {
        unrepaired.put(how, spans.size());
      }
    }
    standing.sort(
        Comparator.comparing(
                ClosureSpan::start, Comparator.nullsFirst(Comparator.<Instant>naturalOrder()))
            .thenComparing(ClosureSpan::host, NaturalOrder::compare));
    return new RepairTimes(Spread.of(repaired), ways, unrepaired, standing);
  }
}
