package io.bhealth.poller;

import static java.util.Objects.requireNonNull;

import io.bhealth.judge.LinkJudge;
import io.bhealth.judge.NamesOnly;
import io.bhealth.judge.ObservationJudge;
import io.bhealth.model.Counter;
import io.bhealth.model.Limits;
import io.bhealth.model.Link;
import io.bhealth.model.LinkChange;
import io.bhealth.model.LinkPolicy;
import io.bhealth.model.LinkState;
import io.bhealth.model.Observation;
import io.bhealth.model.PortStatus;
import io.bhealth.model.Rise;
import io.bhealth.model.RunEvent;
import io.bhealth.model.RunRef;
import io.bhealth.model.SamePorts;
import io.bhealth.model.Sample;
import io.bhealth.model.Severity;
import io.bhealth.store.DamagedException;
import io.bhealth.store.HostRow;
import io.bhealth.store.PackedSample;
import io.bhealth.store.RecordKey;
import io.bhealth.store.Tables;
import io.bhealth.window.Gaps;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Puts a sample in the store. Records may be lost, repeated or reordered: what is stored in the end
 * counts each rise once.
 */
public final class SampleFiler {
  /** What a record meant. */
  public enum News {
    REPEAT,
    NOTHING_URGENT,
    /** The host may now have a failure. */
    URGENT
  }

  /**
   * A record as it was stored.
   *
   * @param before the one that it follows, if that is known
   * @param late whether a newer one of its host was there already
   * @param notable its new events, and its programs' new readings that reach a limit
   */
  record Filed(Sample sample, @Nullable Sample before, boolean late, List<Observation> notable) {}

  private final LinkHistory history;

  private final Limits limits;

  public SampleFiler(LinkPolicy links) {
    this(links, Limits.defaults());
  }

  /** The limits say which counters' rises are kept. */
  SampleFiler(LinkPolicy links, Limits limits) {
    this.history = new LinkHistory(links);
    this.limits = limits;
  }

  /** Files a record with no evaluator at hand, and leaves all that it touches to be judged. */
  public News file(Tables tables, Sample delivered, Instant now) {
    Filed filed =
        new Senders(tables, now)
            .file(new PackedSample(delivered), placed -> file(tables, placed, key -> false, now))
            .orElse(null);
    if (filed == null) {
      return News.REPEAT;
    }
    Sample sample = filed.sample();
    tables.jobs().markStale(RecordKey.of(sample), sample.openRuns());
    Sample newest = tables.samples().get(tables.hosts().find(sample.host()).orElseThrow().newest());
    boolean mayFail =
        !LinkJudge.areAllGood(newest)
            || !filed.notable().isEmpty()
            || tables
                .rises()
                .between(sample.host(), sample.at().time().minusMillis(1), newest.at().time())
                .stream()
                .anyMatch(rise -> Counter.roleOf(rise.counter()).canClose());
    return mayFail ? News.URGENT : News.NOTHING_URGENT;
  }

  /**
   * Empty for a repeat.
   *
   * @param inBatch whether a record is filed in the same transaction as this one
   */
  Optional<Filed> file(
      Tables tables, PackedSample record, Predicate<RecordKey> inBatch, Instant now) {
    Sample delivered = record.sample();
    RecordKey key = RecordKey.of(delivered);
    HostRow host = tables.hosts().find(delivered.host()).orElse(null);
    if (host != null && isRepeat(tables, key, host)) {
      return Optional.empty();
    }
    boolean newest = host == null || NewestSample.isNewer(delivered, host, now);
    boolean follows = host == null || (newest && key.stateId().equals(host.newest().stateId()));
    Sample before =
        host == null
            ? null
            : readable(
                () -> newest ? tables.samples().find(host.newest()) : tables.samples().before(key));
    Sample sample = history.withHistory(delivered, before);
    PackedSample packed = record.revised(sample);
    tables.samples().add(packed, now, newest);
    tables.rises().addReported(key, sample.rises());
    recoverGap(
        tables,
        sample,
        () ->
            host == null
                ? Optional.empty()
                : follows || (newest && Restores.isRestored(sample))
                    ? tables.samples().find(host.newest())
                    : tables.samples().before(key));
    fileLinkChanges(tables, sample, before, host == null);
    ObservationJudge judge = new ObservationJudge(limits.on(sample.host()));
    List<Observation> news = sample.observationsSince(before);
    tables.traces().add(sample.host(), news, now);
    List<Observation> notable =
        news.stream()
            .filter(one -> one.isEvent() || judge.severity(one, List.of()) != null)
            .toList();
    notable.forEach(
        one ->
            tables
                .observations()
                .add(key, one, judge.severity(one, sample.observations()) == Severity.FAIL, now));
    if (newest) {
      NewestSample.advance(tables, sample, before, host, now);
    } else {
      readable(() -> Optional.of(history.teachNewest(tables, requireNonNull(host), sample)));
      tables.hosts().setAttention(sample.host(), true);
    }
    // Of several late records in a row, the last speaks for all.
    RecordKey next = key.at(key.sequence() + 1);
    if (!follows && (!inBatch.test(next) || tables.samples().contains(next))) {
      reviseNext(tables, sample);
    }
    RunFiler.file(tables, packed, now);
    VerificationFiler.file(tables, sample, now);
    if (before != null) {
      tables.jobs().markStale(RecordKey.of(before), runsAffected(before, sample));
    }
    return Optional.of(new Filed(sample, before, !newest, notable));
  }

  /** The runs open in a sample, but for that of its own event, whose job is judged in any case. */
  static List<RunRef> othersOf(List<RunRef> open, Sample sample) {
    RunEvent event = sample.event();
    return open.stream().filter(run -> event == null || !run.equals(event.run())).toList();
  }

  private static boolean isRepeat(Tables tables, RecordKey key, HostRow host) {
    // Retention never passes a host's newest record.
    boolean follows =
        key.stateId().equals(host.newest().stateId()) && key.sequence() > host.newest().sequence();
    return tables.samples().contains(key) || (!follows && tables.expiry().hasPassed(key));
  }

  /** A damaged row costs what was known from it, and not the records that follow. */
  private static <T> @Nullable T readable(Supplier<Optional<T>> stored) {
    try {
      return stored.get().orElse(null);
    } catch (DamagedException e) {
      return null;
    }
  }

  private void recoverGap(Tables tables, Sample sample, Supplier<Optional<Sample>> previous) {
    List<Rise> missing =
        readable(
            () ->
                Optional.of(
                    Gaps.before(
                        sample,
                        previous
                            .get()
                            .filter(other -> Restores.sharesOdometer(other, sample))
                            .orElse(null),
                        limits)));
    tables.rises().addRecovered(RecordKey.of(sample), missing == null ? List.of() : missing);
  }

  /** What was made of the next record, and of the runs that span the two, rested on the gap. */
  private void reviseNext(Tables tables, Sample late) {
    RecordKey key = RecordKey.of(late);
    Sample next = readable(() -> tables.samples().after(key));
    if (next != null) {
      tables.rises().dropRecovered(RecordKey.of(next));
      recoverGap(tables, next, () -> Optional.of(late));
      refileLinkChanges(tables, next, late);
      tables.runs().reviseAt(key, late.openRuns());
      tables.jobs().markStale(key, late.openRuns());
    }
  }

  /** Those that have gone without an end, or all if a port is not as it was. */
  private static List<RunRef> runsAffected(Sample before, Sample sample) {
    List<RunRef> open = othersOf(before.openRuns(), sample);
    if (open.isEmpty() || !before.statuses().equals(sample.statuses())) {
      return open;
    }
    Set<Long> still = sample.openRuns().stream().map(RunRef::sequence).collect(Collectors.toSet());
    boolean sameEpoch = sample.epoch().isSameAs(before.epoch());
    return open.stream().filter(run -> !sameEpoch || !still.contains(run.sequence())).toList();
  }

  /** For when it turns out which record a sample follows. */
  static void refileLinkChanges(Tables tables, Sample sample, Sample before) {
    tables.linkChanges().drop(RecordKey.of(sample));
    tables.hostChanges().drop(RecordKey.of(sample));
    fileLinkChanges(tables, sample, before, false);
  }

  private static void fileLinkChanges(
      Tables tables, Sample sample, @Nullable Sample before, boolean newHost) {
    SamePorts same =
        new SamePorts(before == null ? List.of() : NamesOnly.of(before).ports(), sample.statuses());
    ChangeFiler.file(tables, before, sample);
    if (before != null && same.anyRenamed()) {
      // What the open runs have summed up so far is under the old names.
      tables.runs().reviseAt(RecordKey.of(before).at(0), before.openRuns());
    }
    for (PortStatus port : sample.statuses()) {
      if (port.link().state() == LinkState.UNKNOWN) {
        continue;
      }
      Link was =
          Optional.ofNullable(same.earlier(port.name()))
              .map(earlier -> earlier.link().believable())
              .filter(link -> link.state() != LinkState.UNKNOWN)
              .orElseGet(
                  () ->
                      newHost || same.anyRenamed()
                          ? Link.UNKNOWN
                          : tables
                              .linkChanges()
                              .lastKnown(sample.host(), port.name(), sample.at().time()));
      if (!port.link().equals(was)) {
        tables
            .linkChanges()
            .add(RecordKey.of(sample), new LinkChange(port.name(), was, port.link(), sample.at()));
      }
    }
  }
}
