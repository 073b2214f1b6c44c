package io.bhealth.store;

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
import io.bhealth.model.PastNames;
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
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Works out from a host's own samples what a job's hooks did not record there. */
final class SampledWindows {
  /** Hosts' clocks, and the hooks of one job, differ by about this much. */
  private static final Duration SLACK = Duration.ofSeconds(5);

  /** A link that changes is seen within this. */
  private static final Duration SEEN_WITHIN = Duration.ofMinutes(1);

  /** A job fails when a host goes down, and the host is up again within this. */
  private static final Duration LONGEST_REBOOT = Duration.ofMinutes(30);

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

  static SampledRuns.Row of(Tables tables, Gap gap) {
    return new SampledWindows(tables, gap).row();
  }

  /** With the sums of its rises, which are not stored. */
  static Sampling withRises(Tables tables, Sampling stored) {
    RunWindow window = stored.window();
    return window == null
        ? stored
        : new SampledWindows(tables, stored.gap())
            .sampling(window, stored.reach(), stored.rebooted());
  }

  private SampledRuns.Row row() {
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
      return measured(first, after, reach(late, gap.isExact()), null, after.at().time());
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
        awaited ? Sampling.Reach.AWAITED : reach(late, gap.running() && afresh == null);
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
                List.of(),
                List.of()),
            awaits)
        : measured(first, last, reach, rebooted, awaits);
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
    return !boot.isAfter(end)
        || (!gap.completed() && boot.minus(LONGEST_REBOOT).isBefore(gap.overBy()));
  }

  private Sampling nothing(@Nullable Instant rebooted) {
    return new Sampling(gap, null, Sampling.Reach.TO_THE_MIDDLE, rebooted, List.of(), List.of());
  }

  private SampledRuns.Row measured(
      Sample first, Sample last, Sampling.Reach reach, @Nullable Instant rebooted, Instant awaits) {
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
    List<Rise> rises = touching(names, last.at());
    List<PortWindow> ports = new ArrayList<>();
    for (PortSample port : last.ports()) {
      PortSample baseline =
          same.samples(first.ports()).stream()
              .filter(one -> one.name().equals(port.name()))
              .findFirst()
              .orElse(new PortSample(port.status().withLink(Link.UNKNOWN, null), Map.of()));
      ports.add(window(baseline, port, changes, rises));
    }
    RunWindow window = new RunWindow(first.at(), last.at(), ports, neighbours(first, last));
    return new SampledRuns.Row(sampling(window, reach, rebooted, rises), awaits);
  }

  private PortWindow window(
      PortSample baseline, PortSample port, List<LinkChange> changes, List<Rise> rises) {
    Link atStart = baseline.status().link();
    Link worst = atStart;
    for (LinkChange change : changes) {
      if (!change.port().equals(port.name()) || change.at().time().isAfter(end)) {
        continue;
      }
      // It may have come right before the job began.
      boolean mended =
          change.from().isWorseThan(change.to())
              && worst.equals(atStart)
              && change.at().time().isBefore(start.plus(SEEN_WITHIN));
      atStart = mended ? change.to() : atStart;
      worst =
          (mended || worst.state() == LinkState.UNKNOWN || change.to().isWorseThan(worst))
              ? change.to()
              : worst;
    }
    Map<String, Delta> deltas = new TreeMap<>(OpenRun.deltas(baseline.odometer(), port.odometer()));
    deltas.replaceAll(
        (counter, delta) ->
            delta.amount() == 0 || !Counter.roleOf(counter).isError()
                ? delta
                : Delta.of(
                    rises.stream()
                        .filter(
                            rise ->
                                rise.port().equals(port.name()) && rise.counter().equals(counter))
                        .mapToLong(Rise::amount)
                        .sum(),
                    delta.isLowerBound()));
    return new PortWindow(
        port.status().withLink(worst, port.status().pcie()), atStart, deltas, Map.of());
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

  private Sampling sampling(RunWindow window, Sampling.Reach reach, @Nullable Instant rebooted) {
    return sampling(
        window,
        reach,
        rebooted,
        touching(
            new PastNames(window.ports().stream().map(PortWindow::status).toList()), window.end()));
  }

  private Sampling sampling(
      RunWindow window, Sampling.Reach reach, @Nullable Instant rebooted, List<Rise> rises) {
    return new Sampling(
        gap,
        window,
        reach,
        rebooted,
        Tally.plus(List.of(), rises),
        Tally.plus(List.of(), rises.stream().filter(this::isInside).toList()));
  }

  private List<Rise> touching(PastNames names, Moment last) {
    return names.rises(
        tables.rises().between(gap.host(), start, last.time()).stream()
            .filter(
                rise ->
                    rise.to().bootId().equals(last.bootId())
                        && rise.from().onClockOf(rise.to()).isBefore(end))
            .toList());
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
