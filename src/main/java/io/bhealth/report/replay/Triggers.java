package io.bhealth.report.replay;

import static java.util.Objects.requireNonNull;

import io.bhealth.judge.CounterJudge;
import io.bhealth.model.Counter;
import io.bhealth.model.Limits;
import io.bhealth.model.fabric.CableStep;
import io.bhealth.store.Hindsight;
import io.bhealth.store.Round;
import io.bhealth.store.Tables;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The arrivals that could change a host's judgement, handed out round by round. */
final class Triggers {
  enum Cause {
    /** Can begin a failure, and never ends one. */
    RISE,
    CHANGE,
    /** Counts only once a later record of the host rules out a reboot. */
    SWITCH_PORT_DOWN
  }

  record Trigger(String host, Cause cause, Instant time) {}

  private record Period(String host, long number) {}

  private final Tables tables;
  private final PriorityQueue<Trigger> waiting =
      new PriorityQueue<>(Comparator.comparing(Trigger::time));
  private Instant sweptTo;

  Triggers(Tables tables, Limits limits, Round first) {
    this.tables = tables;
    this.sweptTo = first.time().minus(Duration.ofHours(1));
    Stream.of(
            tables.hindsight().linkChangesSince(first.time()),
            tables.hindsight().observationsSince(first.time()),
            tables.hindsight().explanationsSince(first.time()))
        .flatMap(List::stream)
        .forEach(
            change -> waiting.add(new Trigger(change.host(), Cause.CHANGE, change.received())));
    Map<String, Long> lowest = new TreeMap<>();
    Stream.concat(Stream.of(limits), limits.groups().stream().map(Limits.Group::limits))
        .flatMap(some -> some.counters().entrySet().stream())
        .forEach(
            limit ->
                Optional.ofNullable(limit.getValue().fail())
                    .ifPresent(fail -> lowest.merge(limit.getKey(), fail, Math::min)));
    lowest.forEach(
        (counter, fail) -> addRises(counter, fail, first.time().minus(CounterJudge.MEMORY)));
  }

  List<Trigger> takeUpTo(Round round) {
    List<Trigger> due = new ArrayList<>();
    while (!waiting.isEmpty() && !waiting.element().time().isAfter(round.time())) {
      due.add(waiting.remove());
    }
    Instant sweep = round.lastSweep();
    if (sweep != null && sweep.isAfter(sweptTo)) {
      // The sweep before counts too: its word on a link has just run out.
      for (CableStep step : tables.cables().stepsOfHosts(sweptTo, sweep)) {
        boolean down = step.wentDown() || step.link().state().isDown();
        due.add(
            new Trigger(
                requireNonNull(step.host()).host(),
                down ? Cause.SWITCH_PORT_DOWN : Cause.CHANGE,
                sweep));
      }
      sweptTo = sweep;
    }
    return due;
  }

  /** Leaves out the rises that stay under the limit even with all of the periods either side. */
  private void addRises(String counter, long failLimit, Instant since) {
    Duration length = Counter.roleOf(counter).period();
    Map<Period, List<Hindsight.RiseArrival>> periods =
        tables.hindsight().risesSince(counter, since).stream()
            .collect(
                Collectors.groupingBy(
                    rise ->
                        new Period(
                            rise.arrival().host(),
                            rise.time().toEpochMilli() / length.toMillis())));
    periods.forEach(
        (period, rises) -> {
          double nearby =
              LongStream.rangeClosed(period.number() - 1, period.number() + 1)
                  .mapToObj(
                      number -> periods.getOrDefault(new Period(period.host(), number), List.of()))
                  .flatMap(List::stream)
                  .mapToDouble(rise -> (double) rise.amount())
                  .sum();
          if (nearby >= (double) failLimit) {
            rises.forEach(
                rise ->
                    waiting.add(new Trigger(period.host(), Cause.RISE, rise.arrival().received())));
          }
        });
  }
}
