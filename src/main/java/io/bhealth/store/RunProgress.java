package io.bhealth.store;

import io.bhealth.judge.Tally;
import io.bhealth.model.Link;
import io.bhealth.model.LinkChange;
import io.bhealth.model.Moment;
import io.bhealth.model.Observation;
import io.bhealth.model.PortName;
import io.bhealth.model.Rise;
import io.bhealth.model.json.Fields;
import io.bhealth.model.json.Json;
import io.bhealth.model.json.LinkJson;
import io.bhealth.model.json.MomentJson;
import io.bhealth.model.json.ObservationJson;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A run's rises and link changes, summed up as far as one record. No policy goes into it.
 *
 * @param worstChanges for each port whose link got worse, the worst that it became
 * @param observations the worst readings and the events of the samples that it was judged at
 */
record RunProgress(
    long through,
    List<Tally> tallies,
    Map<PortName, Link> worstChanges,
    List<Observation> observations) {
  static RunProgress at(RecordKey start) {
    return new RunProgress(start.sequence(), List.of(), Map.of(), List.of());
  }

  RunProgress plus(List<LinkChange> changes) {
    Map<PortName, Link> worst = new TreeMap<>(worstChanges);
    for (LinkChange change : changes) {
      if (change.isMaterial() && change.to().isWorseThan(change.from())) {
        worst.merge(change.port(), change.to(), (was, now) -> now.isWorseThan(was) ? now : was);
      }
    }
    return new RunProgress(through, tallies, worst, observations);
  }

  byte[] pack() {
    Map<String, Object> links = new TreeMap<>();
    worstChanges.forEach((port, link) -> links.put(port.toString(), LinkJson.write(link)));
    Map<String, Object> json =
        new HashMap<>(Map.of("tallies", Json.list(tallies, RunProgress::write), "links", links));
    ObservationJson.put(json, observations);
    return Columns.deflated(json);
  }

  /** A damaged one is as good as none: the rows that it sums up are still there. */
  static Optional<RunProgress> unpack(long through, byte @Nullable [] packed) {
    if (packed == null) {
      return Optional.empty();
    }
    try {
      Fields json = Columns.inflated(packed);
      Fields links = json.object("links");
      Map<PortName, Link> worst = new TreeMap<>();
      links
          .names()
          .forEach(
              port ->
                  worst.put(PortName.parse(port).orElseThrow(), LinkJson.read(links.object(port))));
      return Optional.of(
          new RunProgress(
              through, json.list("tallies", RunProgress::read), worst, ObservationJson.in(json)));
    } catch (IllegalArgumentException damaged) {
      return Optional.empty();
    }
  }

  /** A run lies within one boot, so uptimes are enough to place its last steps. */
  private static Map<String, Object> write(Tally tally) {
    return Map.of(
        "port", tally.port().toString(),
        "counter", tally.counter(),
        "amount", tally.amount(),
        "from", MomentJson.write(tally.from()),
        "to", MomentJson.write(tally.to()),
        "plain_peak", tally.plainPeak(),
        "prorated_peak", tally.proratedPeak(),
        "shared", tally.shared(),
        "steps",
            tally.lastPeriod().stream()
                .flatMap(
                    rise ->
                        Stream.of(
                            rise.from().uptime().toMillis(),
                            rise.to().uptime().toMillis(),
                            rise.amount()))
                .toList());
  }

  private static Tally read(Fields json) {
    PortName port = json.port("port");
    String counter = json.text("counter");
    Moment to = MomentJson.read(json.object("to"));
    LongFunction<Moment> at = uptime -> to.plus(Duration.ofMillis(uptime).minus(to.uptime()));
    long[] steps = json.amounts("steps");
    List<Rise> last = new ArrayList<>();
    for (int i = 0; i + 2 < steps.length; i += 3) {
      last.add(
          new Rise(
              port,
              counter,
              steps[i + 2],
              false,
              at.apply(steps[i]),
              at.apply(steps[i + 1]),
              null,
              List.of()));
    }
    return new Tally(
        port,
        counter,
        json.amount("amount"),
        MomentJson.read(json.object("from")),
        to,
        json.amount("plain_peak"),
        json.amount("prorated_peak"),
        json.flag("shared"),
        last);
  }
}
