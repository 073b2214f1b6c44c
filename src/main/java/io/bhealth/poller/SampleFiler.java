package io.bhealth.poller;

import static java.util.Objects.requireNonNull;

import io.bhealth.judge.LinkJudge;
import io.bhealth.model.Count;
import io.bhealth.model.Counter;
import io.bhealth.model.Finding;
import io.bhealth.model.Link;
import io.bhealth.model.LinkChange;
import io.bhealth.model.LinkPolicy;
import io.bhealth.model.LinkState;
import io.bhealth.model.PortSample;
import io.bhealth.model.PortStatus;
import io.bhealth.model.Rise;
import io.bhealth.model.Sample;
import io.bhealth.store.HostRow;
import io.bhealth.store.PackedSample;
import io.bhealth.store.RecordKey;
import io.bhealth.store.Tables;
import io.bhealth.window.Gaps;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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

  private final LinkHistory history;

  public SampleFiler(LinkPolicy links) {
    this.history = new LinkHistory(links);
  }

  public News file(Tables tables, Sample delivered, Instant now) {
    return file(tables, new PackedSample(delivered), now);
  }

  News file(Tables tables, PackedSample record, Instant now) {
    Sample delivered = record.sample();
    RecordKey key = RecordKey.of(delivered);
    HostRow host = tables.hosts().find(delivered.host()).orElse(null);
    if (isRepeat(tables, key, host)) {
      return News.REPEAT;
    }
    boolean newest = host == null || NewestSample.isNewer(delivered, host, now);
    Sample before =
        host == null
            ? null
            : (newest ? tables.samples().find(host.newest()) : tables.samples().before(key))
                .orElse(null);
    Sample sample = history.withHistory(delivered, before);
    PackedSample packed = record.revised(sample);
    tables.samples().add(packed, now, newest);

    List<Rise> rises = fileRises(tables, sample, before, newest);
    boolean linksChanged = fileLinkChanges(tables, sample, before, host == null);
    List<PortStatus> current = sample.statuses();
    if (newest) {
      NewestSample.advance(tables, sample, before, host, now);
    } else {
      current = history.teachNewest(tables, requireNonNull(host), sample);
    }
    RunFiler.file(tables, packed, now);
    VerificationFiler.file(tables, sample, now);
    tables
        .jobs()
        .markStale(key, rises.stream().flatMap(rise -> rise.runs().stream()).distinct().toList());
    if (before != null) {
      tables
          .jobs()
          .markStale(
              RecordKey.of(before),
              before.openRuns().stream()
                  // The job of its own event has been marked already.
                  .filter(run -> sample.event() == null || !run.equals(sample.event().run()))
                  .filter(run -> linksChanged || !sample.openRuns().contains(run))
                  .toList());
    }

    List<Finding> linkFindings =
        current.stream().flatMap(port -> LinkJudge.judge(sample.host(), port).stream()).toList();
    if (!rises.isEmpty() || !linkFindings.isEmpty() || hasBlindCounter(sample)) {
      tables.hosts().setAttention(sample.host(), true);
    }
    boolean urgent =
        linkFindings.stream().anyMatch(Finding::isFailure)
            || rises.stream().anyMatch(SampleFiler::canFail);
    return urgent ? News.URGENT : News.NOTHING_URGENT;
  }

  private static boolean isRepeat(Tables tables, RecordKey key, @Nullable HostRow host) {
    if (host == null) {
      return false;
    }
    // Retention never passes a host's newest record.
    boolean follows =
        key.stateId().equals(host.newest().stateId()) && key.sequence() > host.newest().sequence();
    return tables.samples().contains(key) || (!follows && tables.expiry().hasPassed(key));
  }

  private static List<Rise> fileRises(
      Tables tables, Sample sample, @Nullable Sample before, boolean newest) {
    RecordKey key = RecordKey.of(sample);
    boolean sameState = before != null && before.epoch().stateId().equals(sample.epoch().stateId());
    Optional<Sample> earlier =
        sameState ? Optional.ofNullable(before) : tables.samples().before(key);
    List<Rise> recovered =
        Gaps.before(
            sample, earlier.filter(other -> other.epoch().isSameAs(sample.epoch())).orElse(null));
    tables.rises().addReported(key, sample.rises());
    tables.rises().addRecovered(key, recovered);
    List<Rise> all = new ArrayList<>(sample.rises());
    all.addAll(recovered);

    Optional<Sample> later = newest && sameState ? Optional.empty() : tables.samples().after(key);
    later
        .filter(next -> next.epoch().isSameAs(sample.epoch()))
        .ifPresent(
            next -> {
              List<Rise> stillMissing = Gaps.before(next, sample);
              tables.rises().dropRecovered(RecordKey.of(next));
              tables.rises().addRecovered(RecordKey.of(next), stillMissing);
              all.addAll(stillMissing);
            });
    return all;
  }

  private static boolean fileLinkChanges(
      Tables tables, Sample sample, @Nullable Sample before, boolean newHost) {
    boolean changed = false;
    for (PortStatus port : sample.statuses()) {
      Link was =
          Optional.ofNullable(before)
              .flatMap(earlier -> earlier.port(port.name()))
              .map(earlier -> earlier.status().link())
              .filter(link -> link.state() != LinkState.UNKNOWN)
              .orElseGet(
                  () ->
                      newHost
                          ? Link.UNKNOWN
                          : tables
                              .linkChanges()
                              .lastKnown(sample.host(), port.name(), sample.at().time()));
      if (port.link().state() != LinkState.UNKNOWN && !port.link().equals(was)) {
        tables
            .linkChanges()
            .add(RecordKey.of(sample), new LinkChange(port.name(), was, port.link(), sample.at()));
        changed = true;
      }
    }
    return changed;
  }

  private static boolean hasBlindCounter(Sample sample) {
    for (PortSample port : sample.ports()) {
      for (Map.Entry<String, Count> entry : port.odometer().entrySet()) {
        if (entry.getValue().status() != Count.Status.LIVE
            && Counter.roleOf(entry.getKey()).isError()) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean canFail(Rise rise) {
    Counter.Role role = Counter.roleOf(rise.counter());
    return role == Counter.Role.PHYSICAL || role == Counter.Role.FLAP;
  }
}
