package io.bhealth.store;

import static java.util.Objects.requireNonNull;

import io.bhealth.judge.Gap;
import io.bhealth.judge.Sampling;
import io.bhealth.judge.Span;
import io.bhealth.judge.Tally;
import io.bhealth.model.Counter;
import io.bhealth.model.Delta;
import io.bhealth.model.Link;
import io.bhealth.model.LinkChange;
import io.bhealth.model.LinkState;
import io.bhealth.model.Moment;
import io.bhealth.model.Observation;
import io.bhealth.model.PastNames;
import io.bhealth.model.PortName;
import io.bhealth.model.PortSample;
import io.bhealth.model.PortWindow;
import io.bhealth.model.Rise;
import io.bhealth.model.RunRef;
import io.bhealth.model.RunWindow;
import io.bhealth.model.SamePorts;
import io.bhealth.model.Sample;
import io.bhealth.window.OpenRun;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out from a host's own samples what a job's hooks did not record there. */
final class SampledWindows {
  /** Hosts' clocks, and the hooks of one job, differ by about this much. */
  private static final Duration SLACK = Duration.ofSeconds(5);

  /** A link that changes is seen within this. */
  private static final Duration SEEN_WITHIN = Duration.ofMinutes(1);

  /** No sample is awaited from a host that had been silent for this long when the job began. */
  private static final Duration LONG_SILENT = Duration.ofHours(1);

  /** A step with this much of its time inside the job is taken for the job's. */
  private static final double MOSTLY = 0.8;

  private final Tables tables;
  private final Gap gap;
  private final Instant start;
  private final Instant end;

  private SampledWindows(Tables tables, Gap gap) {
    this.tables = tables;
    this.gap = gap;
    this.start = gap.time().start();
    this.end = gap.time().end();
  }

  /** A sample that has been {@code givenUp} is awaited no more. */
  static SampledRuns.Row of(Tables tables, Gap gap, boolean givenUp) {
    return new SampledWindows(tables, gap).row(givenUp);
  }

  /** With the sums of its rises, which are not stored. */
  static Sampling withRises(Tables tables, Sampling stored) {
    RunWindow window = stored.window();
    if (window == null) {
      return stored;
    }
    SampledWindows windows = new SampledWindows(tables, stored.gap());
    PastNames names = new PastNames(window.ports().stream().map(PortWindow::status).toList());
    return new Sampling(
        stored.gap(),
        window,
        stored.reach(),
        stored.rebooted(),
        windows.detail(windows.touching(names, window.start(), window.end()), Set.of(), false));
  }

  private SampledRuns.Row row(boolean givenUp) {
    Samples samples = tables.samples();
    Sample before =
        samples
            .lastUntil(gap.host(), start.plus(SLACK))
            .filter(sample -> !sample.isUnheard())
            .orElse(null);
    Sample next = samples.firstFrom(gap.host(), start.plus(SLACK).plusMillis(1)).orElse(null);
    boolean late =
        before == null
            || (next != null && !isOneBoot(before, next) && !bootOf(next).isAfter(start));
    Sample first = late ? next : before;
    if (first == null || (late && first.at().time().isAfter(end))) {
      return new SampledRuns.Row(nothing(null), first == null ? Span.OPEN : first.at().time());
    }
    Sample after =
        gap.atMost().isOpen()
            ? null
            : samples
                .firstFrom(
                    gap.host(),
                    Collections.max(
                        List.of(gap.overBy().minus(SLACK), first.at().time().plusMillis(1))))
                .orElse(null);
    if (after != null && after.epoch().isSameAs(first.epoch())) {
      return measured(first, next, after, reach(late, gap.isExact()), null, after.at().time());
    }
    Sample last = samples.lastOfEpoch(first, after == null ? Span.OPEN : after.at().time());
    Sample afresh = samples.firstFrom(gap.host(), last.at().time().plusMillis(1)).orElse(null);
    Instant rebooted =
        afresh != null && !isOneBoot(last, afresh) && wasUnderTheJob(last, bootOf(afresh))
            ? bootOf(afresh)
            : null;
    Instant awaits =
        afresh == null && !isEndless() ? Span.OPEN : (afresh == null ? last : afresh).at().time();
    boolean awaited =
        afresh == null
            && gap.isExact()
            && !gap.running()
            && last.at().time().plus(LONG_SILENT).isAfter(start);
    Sampling.Reach reach =
        !awaited
            ? reach(late, gap.running() && afresh == null)
            : givenUp ? Sampling.Reach.SILENT : Sampling.Reach.AWAITED;
    boolean unseen =
        last.sequence() == first.sequence()
            && !(gap.running()
                && afresh == null
                && last.at().time().plus(LONG_SILENT).isAfter(start));
    return unseen
        ? new SampledRuns.Row(
            new Sampling(
                gap,
                null,
                awaited ? reach : Sampling.Reach.TO_THE_MIDDLE,
                rebooted,
                Sampling.Detail.NONE),
            awaits)
        : measured(first, next, last, reach, rebooted, awaits);
  }

  private static Sampling.Reach reach(boolean late, boolean toTheEnd) {
    return !toTheEnd
        ? Sampling.Reach.TO_THE_MIDDLE
        : late ? Sampling.Reach.FROM_THE_MIDDLE : Sampling.Reach.WHOLE;
  }

  /** Nothing says when a run that lost its end was over. */
  private boolean isEndless() {
    return gap.atMost().isOpen() && !gap.running();
  }

  private boolean wasUnderTheJob(Sample last, Instant boot) {
    if (isEndless()) {
      return last.openRuns().stream()
          .anyMatch(
              run ->
                  tables
                      .samples()
                      .find(RecordKey.of(last).at(run.sequence()))
                      .filter(opening -> opening.at().time().equals(start))
                      .isPresent());
    }
    return !boot.isAfter(end) || !gap.completed();
  }

  private Sampling nothing(@Nullable Instant rebooted) {
    return new Sampling(gap, null, Sampling.Reach.TO_THE_MIDDLE, rebooted, Sampling.Detail.NONE);
  }

  /** {@code next} is the first sample since the job began. */
  private SampledRuns.Row measured(
      Sample first,
      @Nullable Sample next,
      Sample last,
      Sampling.Reach reach,
      @Nullable Instant rebooted,
      Instant awaits) {
    if (gap.kind() == Gap.Kind.NO_END && !gap.isExact()) {
      // Its own start measures it as far as anything can.
      return new SampledRuns.Row(nothing(rebooted), awaits);
    }
    PastNames names = new PastNames(last.statuses());
    SamePorts same = new SamePorts(first.statuses(), last.statuses());
    List<LinkChange> changes =
        names.changes(
            tables
                .linkChanges()
                .byRecords()
                .get(new RecordRange(RecordKey.of(first), last.sequence())));
    List<Rise> rises = touching(names, first.at(), last.at());
    // A host that was not sampled for a while may have mended its link at any time since.
    Instant unwatchedUntil =
        next == null || first.at().time().isAfter(start.minus(SLACK))
            ? start
            : next.at().time().plusMillis(1);
    Span surely = new Span(Collections.max(List.of(start.plus(SEEN_WITHIN), unwatchedUntil)), end);
    List<PortWindow> ports = new ArrayList<>();
    Set<PortName> changedAtAnEdge = new HashSet<>();
    for (PortSample port : last.ports()) {
      PortSample baseline =
          same.samples(first.ports()).stream()
              .filter(one -> one.name().equals(port.name()))
              .findFirst()
              .orElse(new PortSample(port.status().withLink(Link.UNKNOWN, null), Map.of()));
      Map<String, Delta> deltas = deltas(baseline, port, rises, isLong(first.at(), last.at()));
      PortWindow sure = window(baseline, port, changes, surely, deltas);
      PortWindow touched =
          window(
              baseline,
              port,
              changes,
              new Span(start.plus(SLACK), gap.running() ? end : end.plus(SEEN_WITHIN)),
              deltas);
      ports.add(touched);
      if (!touched.status().link().equals(sure.status().link())) {
        changedAtAnEdge.add(port.name());
      }
    }
    // A reading from after the job counts only as far as the one before the job bears it out.
    Map<String, Observation> earlier = new HashMap<>();
    first.observations().forEach(seen -> earlier.put(seen.key(), seen));
    List<Observation> gauges =
        last.observations().stream()
            .filter(Observation::isOfEverySample)
            .flatMap(
                seen ->
                    gap.time().contains(seen.at().time())
                        ? Stream.of(seen)
                        : Stream.ofNullable(earlier.get(seen.key()))
                            .map(
                                before ->
                                    requireNonNull(before.value()) < requireNonNull(seen.value())
                                        ? before
                                        : seen))
            .toList();
    RunWindow window = new RunWindow(first.at(), last.at(), ports, neighbours(first, last), gauges);
    return new SampledRuns.Row(
        new Sampling(
            gap, window, reach, rebooted, detail(rises, changedAtAnEdge, hadOthers(first, last))),
        awaits);
  }

  /** A link that was seen to mend before a span, or to fail after it, is taken for good. */
  private static PortWindow window(
      PortSample baseline,
      PortSample port,
      List<LinkChange> changes,
      Span seen,
      Map<String, Delta> deltas) {
    Link atStart = baseline.status().link();
    Link worst = atStart;
    for (LinkChange change : changes) {
      if (!change.port().equals(port.name())) {
        continue;
      }
      boolean mended =
          change.from().isWorseThan(change.to())
              && worst.equals(atStart)
              && change.at().time().isBefore(seen.start());
      if (!mended && change.at().time().isAfter(seen.end())) {
        continue;
      }
      atStart = mended ? change.to() : atStart;
      worst =
          (mended || worst.state() == LinkState.UNKNOWN || change.to().isWorseThan(worst))
              ? change.to()
              : worst;
    }
    return new PortWindow(
        port.status().withLink(worst, port.status().pcie()), atStart, deltas, Map.of());
  }

  private static Map<String, Delta> deltas(
      PortSample baseline, PortSample port, List<Rise> rises, boolean isLong) {
    Map<String, Delta> deltas = new TreeMap<>(OpenRun.deltas(baseline.odometer(), port.odometer()));
    deltas.replaceAll(
        (counter, delta) -> {
          Counter.Role role = Counter.roleOf(counter);
          return delta.amount() == 0 || !(isLong ? role.canClose() : role.isError())
              ? delta
              : Delta.of(
                  rises.stream()
                      .filter(
                          rise -> rise.port().equals(port.name()) && rise.counter().equals(counter))
                      .mapToLong(Rise::amount)
                      .sum(),
                  delta.isLowerBound());
        });
    return deltas;
  }

  private boolean hadOthers(Sample first, Sample last) {
    RecordRange between = new RecordRange(RecordKey.of(first), last.sequence() - 1);
    int own = gap.kind() == Gap.Kind.NO_END ? 1 : 0;
    Span window = new Span(first.at().time(), last.at().time());
    return first.openRuns().size() > own
        || !tables.runs().opened(1).get(between).isEmpty()
        || tables.sampledRuns().guests().get(new SampledRuns.Stay(0, gap.host(), window)).stream()
            .anyMatch(guest -> !guest.time().start().equals(start));
  }

  /** The runs that the host had open at some time during the job. */
  private List<RunRef> neighbours(Sample first, Sample last) {
    Map<Long, RunRef> runs = new TreeMap<>();
    first.openRuns().forEach(run -> runs.put(run.sequence(), run));
    Sample lastInside =
        tables
            .samples()
            .lastOfEpoch(first, Collections.min(List.of(last.at().time(), end.minus(SLACK))));
    tables
        .runs()
        .opened(JobLoader.MOST_NEIGHBOURS)
        .get(new RecordRange(RecordKey.of(first), lastInside.sequence()))
        .forEach(run -> runs.put(run.sequence(), run));
    return List.copyOf(runs.values());
  }

  private Sampling.Detail detail(
      List<Rise> rises, Set<PortName> changedAtAnEdge, boolean othersInWindow) {
    return new Sampling.Detail(
        Tally.plus(List.of(), rises),
        Tally.plus(List.of(), rises.stream().filter(this::isInside).toList()),
        changedAtAnEdge,
        othersInWindow);
  }

  private List<Rise> touching(PastNames names, Moment first, Moment last) {
    List<Rise> rises =
        isLong(first, last)
            ? tables.rises().thatCanClose(gap.host(), start, last.time())
            : tables.rises().between(gap.host(), start, last.time());
    return names.rises(
        rises.stream()
            .filter(
                rise ->
                    rise.to().bootId().equals(last.bootId())
                        && rise.from().onClockOf(rise.to()).isBefore(end))
            .toList());
  }

  /**
   * Noise rises with every record, so over a long time the counters that only warn go by their
   * totals.
   */
  private static boolean isLong(Moment first, Moment last) {
    return last.since(first).toDays() > 0;
  }

  private boolean isInside(Rise rise) {
    Instant from = rise.from().onClockOf(rise.to());
    Instant to = rise.to().time();
    Duration inside =
        Duration.between(Collections.max(List.of(from, start)), Collections.min(List.of(to, end)));
    return inside.toMillis() >= MOSTLY * (double) Duration.between(from, to).toMillis();
  }

  private static boolean isOneBoot(Sample one, Sample other) {
    return one.at().bootId().equals(other.at().bootId());
  }

  private static Instant bootOf(Sample sample) {
    return sample.at().time().minus(sample.at().uptime());
  }
}
