package io.bhealth.poller;

import static java.util.Objects.requireNonNull;

import io.bhealth.judge.LinkJudge;
import io.bhealth.model.Counter;
import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.Limit;
import io.bhealth.model.Limits;
import io.bhealth.model.Link;
import io.bhealth.model.LinkState;
import io.bhealth.model.Moment;
import io.bhealth.model.Observation;
import io.bhealth.model.PortId;
import io.bhealth.model.PortStatus;
import io.bhealth.model.Rise;
import io.bhealth.model.SamePorts;
import io.bhealth.model.Sample;
import io.bhealth.model.Symptom;
import io.bhealth.model.fabric.CableStep;
import io.bhealth.model.fabric.HostEnd;
import io.bhealth.model.fabric.SwitchPort;
import io.bhealth.window.Gaps;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Picks out what is sudden in a record or a sweep's step. */
final class Symptoms {
  /** One error between two of the agent's looks is no pace. */
  private static final Duration SHORTEST_STEP = Duration.ofMinutes(1);

  /** One workload or one loss of cooling reaches its hosts within this. */
  private static final Duration LOGGED_TOGETHER = Duration.ofMinutes(2);

  private final Limits limits;

  Symptoms(Limits limits) {
    this.limits = limits;
  }

  /** They have no switch yet, and take the host's clock for right. */
  List<Symptom> in(Sample sample, @Nullable Sample before) {
    List<Rise> rises = rises(sample, before);
    return Stream.concat(
            sample.statuses().stream().flatMap(port -> on(sample, before, port, rises).stream()),
            logged(sample, before))
        .toList();
  }

  private static long turnOf(Observation event) {
    return event.at().time().getEpochSecond() / Symptom.ONE_TROUBLE.dividedBy(2).toSeconds();
  }

  /**
   * Each signal's first event in each quarter of an hour, so that hosts which go on logging it stay
   * together.
   */
  private static Stream<Symptom> logged(Sample sample, @Nullable Sample before) {
    return sample.observationsSince(before).stream()
        .filter(event -> event.isEvent() && event.port() != null)
        .filter(
            event ->
                sample.observations().stream()
                    .takeWhile(other -> !other.equals(event))
                    .noneMatch(
                        other ->
                            other.signal().equals(event.signal())
                                && turnOf(other) == turnOf(event)))
        .map(
            event -> {
              Instant seen = event.at().time();
              return new Symptom(
                  sample.host(),
                  requireNonNull(event.port()),
                  Symptom.Kind.LOGGED,
                  seen.minus(LOGGED_TOGETHER),
                  seen,
                  seen,
                  1,
                  false,
                  Duration.ZERO,
                  null,
                  null,
                  event.signal());
            });
  }

  /** A link that went down may have done so for a reboot, which only its host can tell. */
  Optional<Symptom> in(CableStep step) {
    HostEnd end = step.host();
    PortId port = end == null ? null : end.port();
    if (end == null || port == null || step.wentDown()) {
      return Optional.empty();
    }
    Duration length = Duration.between(step.from(), step.to());
    SwitchPort plug = step.cable().switchPort();
    return step.deltas().entrySet().stream()
        .filter(rise -> isBurst(end.host(), rise.getKey(), rise.getValue().amount(), length))
        .map(rise -> rise.getValue().amount())
        .max(Long::compare)
        .map(
            errors ->
                new Symptom(
                    end.host(),
                    port.name(),
                    Symptom.Kind.ERRORS,
                    step.from(),
                    step.to(),
                    step.to(),
                    errors,
                    false,
                    Duration.ZERO,
                    new Symptom.Switch(plug.guid(), plug.name()),
                    null));
  }

  static @Nullable FindingKind faultOf(PortStatus port) {
    return LinkJudge.shortfall(port.link(), port.expected()).map(Finding::kind).orElse(null);
  }

  /** With those of any records that were lost. */
  private static List<Rise> rises(Sample sample, @Nullable Sample before) {
    return before == null
            || before.sequence() + 1 == sample.sequence()
            || !before.epoch().isSameAs(sample.epoch())
        ? sample.rises()
        : Stream.concat(Gaps.before(sample, before).stream(), sample.rises().stream()).toList();
  }

  private List<Symptom> on(
      Sample sample, @Nullable Sample before, PortStatus port, List<Rise> rises) {
    FindingKind fault = faultOf(port);
    if (fault == null && rises.isEmpty()) {
      return List.of();
    }
    List<Symptom> found = new ArrayList<>();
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
        own.stream().filter(rise -> Counter.roleOf(rise.counter()) == Counter.Role.FLAP).toList();
    boolean down = fault == FindingKind.LINK_DOWN && !isStarting(port.link(), at);
    // What a port counts until its link is back belongs to the drop that was noted.
    if (!was.state().isDown() || isStarting(was, requireNonNull(before).at())) {
      flaps.forEach(
          flap -> found.add(symptom(sample, port, Symptom.Kind.FLAP, flap.from(), flap, down)));
      if (flaps.isEmpty() && down) {
        found.add(
            symptom(
                sample,
                port,
                port.link().state().awaitsManager() ? Symptom.Kind.INIT : Symptom.Kind.DOWN,
                read,
                null,
                true));
      } else if (flaps.isEmpty()) {
        own.stream()
            .filter(
                rise ->
                    isBurst(
                        sample.host(), rise.counter(), rise.amount(), rise.to().since(rise.from())))
            .sorted(Comparator.comparingLong(Rise::amount).reversed())
            .forEach(
                burst ->
                    found.add(
                        symptom(sample, port, Symptom.Kind.ERRORS, burst.from(), burst, false)));
      }
    }
    if (fault == FindingKind.LINK_DEGRADED
        && was.state() != LinkState.UNKNOWN
        && !was.equals(port.link())) {
      found.add(
          symptom(
              sample,
              port,
              Symptom.Kind.SLOW,
              flaps.isEmpty() ? read : flaps.get(0).from(),
              null,
              true));
    }
    return found;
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

  private static Symptom symptom(
      Sample sample,
      PortStatus port,
      Symptom.Kind kind,
      Moment since,
      @Nullable Rise rise,
      boolean lasts) {
    Moment seen = rise == null ? sample.at() : rise.to();
    return new Symptom(
        sample.host(),
        port.name(),
        kind,
        since.onClockOf(seen),
        seen.time(),
        lasts ? null : seen.time(),
        rise == null ? 0 : rise.amount(),
        rise != null && !sample.rises().contains(rise),
        Duration.ZERO,
        null,
        null);
  }
}
