package io.bhealth.judge;

import io.bhealth.model.Counter;
import io.bhealth.model.Internal;
import io.bhealth.model.Moment;
import io.bhealth.model.PortName;
import io.bhealth.model.Rise;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * All that any limit needs to know of one counter's rises on one port during a run. Later rises can
 * be added to it, so a long run is never gone through from its start.
 *
 * @param plainPeak the rise in the worst period, where a step that ends in it counts whole
 * @param proratedPeak the same, where a longer step counts by its share
 * @param shared whether other runs were open during any of the rises
 * @param lastPeriod the rises that a later period can still hold, oldest first
 */
@Internal
public record Tally(
    PortName port,
    String counter,
    long amount,
    Moment from,
    Moment to,
    long plainPeak,
    long proratedPeak,
    boolean shared,
    List<Rise> lastPeriod) {

  /** Adds rises, of any ports and counters, that follow those tallied. */
  public static List<Tally> plus(List<Tally> tallies, List<Rise> rises) {
    record Series(PortName port, String counter) {}
    Map<Series, Tally> sums = new LinkedHashMap<>();
    tallies.forEach(tally -> sums.put(new Series(tally.port, tally.counter), tally));
    rises.stream()
        .collect(Collectors.groupingBy(rise -> new Series(rise.port(), rise.counter())))
        .forEach(
            (series, later) ->
                sums.put(series, sums.getOrDefault(series, startingAt(later.get(0))).plus(later)));
    return List.copyOf(sums.values());
  }

  private static Tally startingAt(Rise first) {
    return new Tally(
        first.port(), first.counter(), 0, first.from(), first.to(), 0, 0, false, List.of());
  }

  private Tally plus(List<Rise> later) {
    Comparator<Moment> inOrder = Comparator.comparing(moment -> moment.onClockOf(to));
    List<Rise> rises =
        Stream.concat(lastPeriod.stream(), later.stream())
            .sorted(Comparator.comparing(Rise::to, inOrder))
            .toList();
    Moment first = Collections.min(rises, Comparator.comparing(Rise::from, inOrder)).from();
    Moment last = rises.get(rises.size() - 1).to();
    Duration period = Counter.roleOf(counter).period();
    return new Tally(
        port,
        counter,
        amount + later.stream().mapToLong(Rise::amount).sum(),
        Collections.min(List.of(from, first), inOrder),
        last,
        Math.max(plainPeak, Peak.plain(rises, to, rise -> true).amount()),
        Math.max(proratedPeak, Peak.prorated(rises, to, rise -> true).amount()),
        shared || later.stream().anyMatch(rise -> rise.runs().size() > 1),
        rises.stream().filter(rise -> last.since(rise.to()).compareTo(period) < 0).toList());
  }
}
