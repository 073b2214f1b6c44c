package io.bhealth.poller;

import static java.util.Objects.requireNonNull;

import io.bhealth.closing.Coincidence;
import io.bhealth.evaluator.Contained;
import io.bhealth.judge.LinkJudge;
import io.bhealth.model.Counter;
import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.Limit;
import io.bhealth.model.Limits;
import io.bhealth.model.Link;
import io.bhealth.model.LinkState;
import io.bhealth.model.Moment;
import io.bhealth.model.PastNames;
import io.bhealth.model.PortId;
import io.bhealth.model.PortName;
import io.bhealth.model.PortSample;
import io.bhealth.model.PortStatus;
import io.bhealth.model.Rise;
import io.bhealth.model.SamePorts;
import io.bhealth.model.Sample;
import io.bhealth.model.Symptom;
import io.bhealth.model.fabric.CableStep;
import io.bhealth.model.fabric.HostEnd;
import io.bhealth.model.fabric.SwitchPort;
import io.bhealth.store.Incidents;
import io.bhealth.store.Tables;
import io.bhealth.window.Gaps;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Notes the symptoms in records and sweeps as they are stored, and finds those that have one cause.
 */
final class IncidentWatch {
  private static final Logger LOG = LoggerFactory.getLogger(IncidentWatch.class);

  /** One error between two of the agent's looks is no pace. */
  private static final Duration SHORTEST_STEP = Duration.ofMinutes(1);

  /** After so many steps of errors by itself within the hour, a port's next are nothing sudden. */
  private static final int STEPS_OF_A_BAD_CABLE = 5;

  private final Tables tables;
  private final Incidents incidents;
  private final Limits limits;
  private final Instant now;
  private final List<Symptom> fresh = new ArrayList<>();

  /** For one transaction. */
  IncidentWatch(Tables tables, Limits limits, Instant now) {
    this.tables = tables;
    this.incidents = tables.incidents();
    this.limits = limits;
    this.now = now;
  }

  /** Returns the hosts that have just turned out to be part of an incident. */
  Set<String> takeRecords(List<SampleFiler.Filed> records) {
    Set<String> out = new HashSet<>(incidents.hostsOut());
    Set<String> changed = new LinkedHashSet<>();
    for (SampleFiler.Filed filed : records) {
      Sample before = filed.before();
      List<Rise> rises = rises(filed.sample(), before);
      if (filed.late()) {
        incidents.dropInferred(filed.sample().host(), filed.sample().at().time());
      }
      int known = fresh.size();
      filed.sample().statuses().forEach(port -> note(filed.sample(), before, port, rises));
      String host = filed.sample().host();
      if (out.contains(host) || (filed.late() && fresh.size() > known)) {
        changed.add(host);
      }
      fresh.subList(known, fresh.size()).stream()
          .filter(symptom -> symptom.ended() == null)
          .forEach(symptom -> out.add(host));
    }
    for (String host : changed) {
      Contained.attempt(() -> noteReturns(host), damaged -> false);
    }
    return explain();
  }

  /**
   * The same for a sweep's steps. A link that went down may have done so for a reboot, which only
   * its host can tell.
   */
  Set<String> takeSteps(List<CableStep> steps) {
    for (CableStep step : steps) {
      HostEnd end = step.host();
      PortId port = end == null ? null : end.port();
      if (end == null || port == null || step.wentDown()) {
        continue;
      }
      Duration length = Duration.between(step.from(), step.to());
      OptionalLong errors =
          step.deltas().entrySet().stream()
              .filter(rise -> isBurst(end.host(), rise.getKey(), rise.getValue().amount(), length))
              .mapToLong(rise -> rise.getValue().amount())
              .max();
      if (errors.isPresent()) {
        SwitchPort plug = step.cable().switchPort();
        add(
            new Symptom(
                end.host(),
                port.name(),
                Symptom.Kind.ERRORS,
                step.from(),
                step.to(),
                step.to(),
                errors.getAsLong(),
                false,
                Duration.ZERO,
                new Symptom.Switch(plug.guid(), plug.name()),
                null));
      }
    }
    return explain();
  }

  /** With those of any records that were lost. */
  private static List<Rise> rises(Sample sample, @Nullable Sample before) {
    return before == null
            || before.sequence() + 1 == sample.sequence()
            || !before.epoch().isSameAs(sample.epoch())
        ? sample.rises()
        : Stream.concat(Gaps.before(sample, before).stream(), sample.rises().stream()).toList();
  }

  private void note(Sample sample, @Nullable Sample before, PortStatus port, List<Rise> rises) {
    FindingKind fault = faultOf(port);
    if (fault == null && rises.isEmpty()) {
      return;
    }
    Moment at = sample.at();
    Link was =
        Optional.ofNullable(before)
            .map(
                earlier ->
                    new SamePorts(earlier.statuses(), sample.statuses()).earlier(port.name()))
            .map(PortStatus::link)
            .orElse(Link.UNKNOWN);
    Moment read =
        before != null && before.at().bootId().equals(at.bootId())
            ? before.at()
            : at.plus(at.uptime().negated());
    List<Rise> own = rises.stream().filter(rise -> rise.port().equals(port.name())).toList();
    List<Rise> flaps =
        own.stream().filter(rise -> rise.counter().equals(Counter.LINK_DOWNED)).toList();
    boolean down = fault == FindingKind.LINK_DOWN && !isStarting(port.link(), at);
    // What a port counts until its link is back belongs to the drop that was noted.
    if (!was.state().isDown() || isStarting(was, requireNonNull(before).at())) {
      flaps.forEach(flap -> add(sample, port, Symptom.Kind.FLAP, flap.from(), flap, down));
      if (flaps.isEmpty() && down) {
        add(
            sample,
            port,
            port.link().state().awaitsManager() ? Symptom.Kind.INIT : Symptom.Kind.DOWN,
            read,
            null,
            true);
      } else if (flaps.isEmpty()) {
        own.stream()
            .filter(
                rise ->
                    isBurst(
                        sample.host(), rise.counter(), rise.amount(), rise.to().since(rise.from())))
            .sorted(Comparator.comparingLong(Rise::amount).reversed())
            .forEach(burst -> add(sample, port, Symptom.Kind.ERRORS, burst.from(), burst, false));
      }
    }
    if (fault == FindingKind.LINK_DEGRADED
        && was.state() != LinkState.UNKNOWN
        && !was.equals(port.link())) {
      add(
          sample,
          port,
          Symptom.Kind.SLOW,
          flaps.isEmpty() ? read : flaps.get(0).from(),
          null,
          true);
    }
  }

  /** Every boot passes through INIT. */
  private static boolean isStarting(Link link, Moment at) {
    return link.state().awaitsManager() && at.uptime().compareTo(LinkJudge.MANAGER_PATIENCE) < 0;
  }

  /** Whether errors that went on at a step's pace would fail the port. */
  private boolean isBurst(String host, String counter, long amount, Duration step) {
    if (Counter.roleOf(counter) != Counter.Role.PHYSICAL) {
      return false;
    }
    Limit limit = limits.on(host).counters().get(counter);
    double share =
        (double) Math.max(step.toSeconds(), SHORTEST_STEP.toSeconds())
            / (double) Counter.Role.PHYSICAL.period().toSeconds();
    return limit != null && limit.fail() != null && amount >= limit.fail() * Math.min(1, share);
  }

  private void add(
      Sample sample,
      PortStatus port,
      Symptom.Kind kind,
      Moment since,
      @Nullable Rise rise,
      boolean lasts) {
    Moment seen = rise == null ? sample.at() : rise.to();
    Symptom.Switch behind =
        tables.cables().plugsOf(sample.host()).stream()
            .filter(plug -> port.name().equals(plug.port()))
            .map(plug -> new Symptom.Switch(plug.switchPort().guid(), plug.switchPort().name()))
            .findFirst()
            .orElse(null);
    add(
        new Symptom(
            sample.host(),
            port.name(),
            kind,
            since.onClockOf(seen),
            seen.time(),
            lasts ? null : seen.time(),
            rise == null ? 0 : rise.amount(),
            rise != null && !sample.rises().contains(rise),
            Contained.attempt(() -> incidents.skewOf(sample, now), damaged -> Duration.ZERO),
            behind,
            null));
  }

  private void add(Symptom symptom) {
    Instant lately = symptom.seen().minus(Counter.Role.PHYSICAL.period());
    if (symptom.kind() != Symptom.Kind.ERRORS
        || incidents.stepsOfOwnErrors(symptom.host(), symptom.port(), lately)
            < STEPS_OF_A_BAD_CABLE) {
      incidents.add(symptom, now);
      fresh.add(symptom);
    }
  }

  /** Goes by the stored changes, since records may come in any order. */
  private boolean noteReturns(String host) {
    Sample newest = tables.samples().get(tables.hosts().find(host).orElseThrow().newest());
    PastNames names = new PastNames(newest.statuses());
    for (Symptom symptom : incidents.unended(host)) {
      PortName today = names.today(symptom.port(), symptom.seen());
      boolean gone =
          newest
              .port(today)
              .map(PortSample::status)
              .filter(
                  port ->
                      port.link().state() == LinkState.UNKNOWN
                          || faultOf(port)
                              == (symptom.kind().isDrop()
                                  ? FindingKind.LINK_DOWN
                                  : FindingKind.LINK_DEGRADED))
              .isEmpty();
      names.changes(tables.linkChanges().since(host, symptom.seen().plusMillis(1))).stream()
          .filter(
              change ->
                  change.port().equals(today)
                      && (change.to().state().isUp() || !symptom.kind().isDrop()))
          .map(change -> change.at().time())
          .findFirst()
          .or(
              () ->
                  gone
                      ? Optional.of(Collections.max(List.of(newest.at().time(), symptom.seen())))
                      : Optional.empty())
          .ifPresent(time -> incidents.end(symptom, time));
    }
    return true;
  }

  private Set<String> explain() {
    if (fresh.isEmpty()) {
      return Set.of();
    }
    List<Symptom> explained =
        new Coincidence(
                incidents.around(Collections.min(fresh.stream().map(Symptom::earliest).toList())),
                tables.rounds().clusterSize(),
                this::begin)
            .explain(fresh);
    incidents.explain(explained, now);
    Set<String> hosts =
        explained.stream().map(Symptom::host).collect(Collectors.toCollection(LinkedHashSet::new));
    hosts.forEach(host -> tables.hosts().setAttention(host, true));
    return hosts;
  }

  private long begin() {
    long id = incidents.begin(now);
    LOG.warn("many hosts are failing together: see incident {} in `bhealth incidents`", id);
    return id;
  }

  private static @Nullable FindingKind faultOf(PortStatus port) {
    return LinkJudge.shortfall(port.link(), port.expected()).map(Finding::kind).orElse(null);
  }
}
