package io.bhealth.poller;

import static java.util.Objects.requireNonNull;

import io.bhealth.judge.ExpectedLinks;
import io.bhealth.judge.LinkJudge;
import io.bhealth.model.Count;
import io.bhealth.model.Counter;
import io.bhealth.model.Finding;
import io.bhealth.model.Link;
import io.bhealth.model.LinkChange;
import io.bhealth.model.LinkPolicy;
import io.bhealth.model.LinkState;
import io.bhealth.model.Notice;
import io.bhealth.model.PortName;
import io.bhealth.model.PortSample;
import io.bhealth.model.PortStatus;
import io.bhealth.model.PortWindow;
import io.bhealth.model.Rise;
import io.bhealth.model.RunEvent;
import io.bhealth.model.RunWindow;
import io.bhealth.model.Sample;
import io.bhealth.model.verify.Verification;
import io.bhealth.store.HostRow;
import io.bhealth.store.RecordKey;
import io.bhealth.store.Tables;
import io.bhealth.window.Gaps;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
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

  /** Links may come and go for this long after a kernel starts. */
  private static final Duration BOOTING = Duration.ofMinutes(5);

  private final LinkPolicy links;

  public SampleFiler(LinkPolicy links) {
    this.links = links;
  }

  public News file(Tables tables, Sample delivered, Instant now) {
    RecordKey key = RecordKey.of(delivered);
    if (tables.samples().contains(key)) {
      return News.REPEAT;
    }
    HostRow host = tables.hosts().find(delivered.host()).orElse(null);
    boolean newest = host == null || isNewer(delivered, host, now);
    Sample before =
        (newest && host != null
                ? tables.samples().find(host.newest())
                : tables.samples().before(key))
            .orElse(null);
    Sample sample = withHistory(delivered, before);
    tables.samples().put(sample);

    List<Rise> rises = fileRises(tables, sample, before, newest);
    boolean linksChanged = fileLinkChanges(tables, sample, before);
    List<PortStatus> current = sample.statuses();
    if (newest) {
      advance(tables, sample, before, host, now);
    } else {
      current = teachNewest(tables, requireNonNull(host), sample);
    }
    RunFiler.file(tables, sample, now);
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

  /** Sequence numbers order the records of one state. Across lost state there is only time. */
  private static boolean isNewer(Sample sample, HostRow host, Instant now) {
    if (sample.epoch().stateId().equals(host.newest().stateId())) {
      return sample.sequence() > host.newest().sequence();
    }
    // A record dated far in the future must not hide all that follow it.
    boolean outlived =
        host.time().isAfter(now) && host.received().plus(Notice.LIFETIME).isBefore(now);
    return outlived || !sample.at().time().isBefore(host.time());
  }

  /** A diskless host forgets its best links at each boot. The poller does not, unless told to. */
  private Sample withHistory(Sample sample, @Nullable Sample before) {
    boolean accepted =
        sample.acceptedAt() != null
            && (before == null || !sample.acceptedAt().equals(before.acceptedAt()));
    List<PortStatus> history = before == null || accepted ? List.of() : before.statuses();
    List<PortSample> ports =
        ExpectedLinks.resolve(sample.host(), sample.statuses(), history, links).stream()
            .map(
                status ->
                    new PortSample(
                        status,
                        sample.port(status.name()).map(PortSample::odometer).orElse(Map.of())))
            .toList();
    RunEvent event = sample.event();
    if (event instanceof RunEvent.Ended end && end.window() != null) {
      event = new RunEvent.Ended(end.run(), withHistory(sample.host(), end.window(), history));
    }
    Verification verification = sample.verification();
    if (verification != null && verification.result() != null) {
      Verification.Result result = verification.result();
      verification =
          new Verification(
              verification.sequence(),
              verification.trial(),
              new Verification.Result(
                  withHistory(sample.host(), result.window(), history), result.load()));
    }
    return new Sample(
        sample.host(),
        sample.epoch(),
        sample.sequence(),
        sample.at(),
        sample.acceptedAt(),
        ports,
        sample.rises(),
        sample.openRuns(),
        event,
        verification);
  }

  private RunWindow withHistory(String host, RunWindow window, List<PortStatus> history) {
    Map<PortName, PortWindow> measured = new HashMap<>();
    window.ports().forEach(port -> measured.put(port.name(), port));
    List<PortWindow> ports = new ArrayList<>();
    for (PortStatus status :
        ExpectedLinks.resolve(
            host, window.ports().stream().map(PortWindow::status).toList(), history, links)) {
      PortWindow port =
          measured.getOrDefault(
              status.name(), new PortWindow(status, Link.MISSING, Map.of(), Map.of()));
      ports.add(new PortWindow(status, port.linkAtStart(), port.deltas(), port.sharedErrors()));
    }
    return new RunWindow(window.start(), window.end(), ports, window.sharedWith());
  }

  /** A late record from before the host lost its state may show links better than any since. */
  private List<PortStatus> teachNewest(Tables tables, HostRow host, Sample late) {
    Sample newest = tables.samples().get(host.newest());
    if (newest.acceptedAt() == null && !newest.epoch().stateId().equals(late.epoch().stateId())) {
      newest = withHistory(newest, late);
      tables.samples().put(newest);
    }
    return newest.statuses();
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

  private static boolean fileLinkChanges(Tables tables, Sample sample, @Nullable Sample before) {
    boolean changed = false;
    for (PortStatus port : sample.statuses()) {
      Link was =
          Optional.ofNullable(before)
              .flatMap(earlier -> earlier.port(port.name()))
              .map(earlier -> earlier.status().link())
              .filter(link -> link.state() != LinkState.UNKNOWN)
              .orElseGet(
                  () ->
                      tables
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

  private static void advance(
      Tables tables, Sample sample, @Nullable Sample before, @Nullable HostRow host, Instant now) {
    Instant booted = now.minus(sample.at().uptime());
    Duration linksGoodFor = Duration.ZERO;
    if (host != null && before != null && before.at().bootId().equals(sample.at().bootId())) {
      booted = booted.isBefore(host.booted()) ? booted : host.booted();
      boolean flapped =
          sample.rises().stream().anyMatch(rise -> rise.counter().equals(Counter.LINK_DOWNED));
      if (!flapped && areLinksGood(before) && areLinksGood(sample)) {
        linksGoodFor = host.linksGoodFor().plus(sample.at().since(before.at()));
      }
    }
    tables.hosts().advance(sample, now, booted, inWords(sample.statuses()), linksGoodFor);
    if (host == null || !host.isHeard() || before == null) {
      tables.hosts().setBootKnownBy(sample.host(), booted.plus(BOOTING));
    } else if (!before.at().bootId().equals(sample.at().bootId())) {
      tables.hosts().setBootKnownBy(sample.host(), now);
    }
    if (before == null
        || !before.statuses().equals(sample.statuses())
        || !Objects.equals(before.acceptedAt(), sample.acceptedAt())) {
      tables.cables().claimPorts(sample);
    }
  }

  private static boolean areLinksGood(Sample sample) {
    return sample.statuses().stream()
        .filter(port -> port.expected() != null)
        .allMatch(
            port ->
                port.link().state().isUp()
                    && LinkJudge.judge(sample.host(), port).stream().noneMatch(Finding::isFailure));
  }

  /** {@code 7 x 400 Gb/s (4X), 1 x DOWN}. */
  private static String inWords(List<PortStatus> ports) {
    Map<String, Integer> counts = new LinkedHashMap<>();
    ports.stream()
        .filter(PortStatus::isInUse)
        .forEach(port -> counts.merge(LinkJudge.describe(port.link()), 1, Integer::sum));
    return counts.entrySet().stream()
        .map(entry -> entry.getValue() + " x " + entry.getKey())
        .collect(Collectors.joining(", "));
  }

  private static boolean hasBlindCounter(Sample sample) {
    return sample.ports().stream()
        .flatMap(port -> port.odometer().entrySet().stream())
        .anyMatch(
            entry ->
                entry.getValue().status() != Count.Status.LIVE
                    && Counter.roleOf(entry.getKey()).isError());
  }

  private static boolean canFail(Rise rise) {
    Counter.Role role = Counter.roleOf(rise.counter());
    return role == Counter.Role.PHYSICAL || role == Counter.Role.FLAP;
  }
}
