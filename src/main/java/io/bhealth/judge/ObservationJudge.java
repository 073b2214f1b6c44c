package io.bhealth.judge;

import static java.util.Objects.requireNonNull;

import io.bhealth.model.Bearing;
import io.bhealth.model.Catalogue;
import io.bhealth.model.Evidence;
import io.bhealth.model.Finding;
import io.bhealth.model.Internal;
import io.bhealth.model.Limits;
import io.bhealth.model.Moment;
import io.bhealth.model.Observation;
import io.bhealth.model.ObservedSignal;
import io.bhealth.model.PortId;
import io.bhealth.model.PortName;
import io.bhealth.model.PortStatus;
import io.bhealth.model.PortWindow;
import io.bhealth.model.RunWindow;
import io.bhealth.model.Severity;
import io.bhealth.model.Traffic;
import io.bhealth.model.Words;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Judges gauges and events. A gauge reaches a limit by one reading, and an event by how often it
 * came in one period. A signal that this version does not know, and a port that is not in use, make
 * no finding.
 */
@Internal
public final class ObservationJudge {
  private final Limits limits;

  public ObservationJudge(Limits limits) {
    this.limits = limits;
  }

  /**
   * Judges a host by the observations of its newest sample. A gauge stands as a link's state does.
   *
   * @param spent events up to this moment do not count
   * @param isRecent a finding needs an event that passes this test; older ones only add to it
   */
  public List<Finding> judgeHost(
      String host,
      List<PortStatus> ports,
      List<Observation> observations,
      @Nullable Moment spent,
      Predicate<Moment> isRecent) {
    List<Observation> unspent =
        observations.stream()
            .filter(
                one ->
                    !one.isEvent()
                        || spent == null
                        || one.at().since(spent).compareTo(Duration.ZERO) > 0)
            .toList();
    return judge(
        host,
        ports,
        unspent,
        one -> !one.isEvent() || isRecent.test(one.at()),
        (one, finding) -> finding);
  }

  /**
   * Judges what a run saw. A fatal fault from shortly before it counts if the port then carried
   * nothing, since a hung adapter says so only once. It may count if the window's traffic can all
   * be from before it.
   */
  public List<Finding> judgeRun(HostRun run) {
    RunWindow window = run.window();
    if (window == null || window.observations().isEmpty()) {
      return List.of();
    }
    Moment start = run.startOnHost();
    Predicate<Observation> isEarlier =
        one ->
            one.isEvent()
                ? one.at().since(start).compareTo(Duration.ZERO) <= 0
                : one.signal().equals(Catalogue.ADAPTER_STALLED);
    Predicate<Observation> carriedNothing =
        one ->
            window.ports().stream()
                .anyMatch(
                    port ->
                        port.name().equals(one.port())
                            && Traffic.isIdle(port.load(window.length()))
                            && !RailUse.surelyMoved(run, port));
    Predicate<Observation> isInWindow =
        one -> one.isEvent() && one.at().since(window.start()).compareTo(Duration.ZERO) > 0;
    return judge(
        run.host(),
        window.ports().stream().map(PortWindow::status).toList(),
        window.observations(),
        isEarlier.negate().or(carriedNothing).or(isInWindow),
        (one, finding) -> {
          Bearing bearing = requireNonNull(limits.observed().get(one.signal())).bearing();
          if (bearing == Bearing.MARGIN) {
            return finding.bearing(bearing, "that is no sign that a packet was lost");
          }
          if (isEarlier.test(one) && !carriedNothing.test(one)) {
            return finding.bearing(
                Bearing.UNSURE,
                "it was logged before the job, and no sample shows that the port worked afterwards");
          }
          Finding timed =
              isEarlier.test(one)
                  ? finding.withMessage(
                      finding.message()
                          + "; the fault was logged before the job, and the port carried nothing in it")
                  : finding;
          return bearing == Bearing.UNSURE
              ? timed.bearing(bearing, "a busy adapter logs that too, and goes on")
              : timed;
        });
  }

  /** What one reading of a gauge comes to, at no place. */
  public Optional<Finding> judgeReading(Observation one) {
    return Optional.ofNullable(severity(one, List.of()))
        .map(
            severity ->
                ofGauge(requireNonNull(limits.observed().get(one.signal())), one, severity));
  }

  /** Null unless it reaches a limit, with the events among the others that led up to it. */
  public @Nullable Severity severity(Observation one, List<Observation> all) {
    ObservedSignal signal = limits.observed().get(one.signal());
    if (signal == null || one.isEvent() != (signal.type() == ObservedSignal.Type.EVENT)) {
      return null;
    }
    Double reading = one.value();
    double figure = reading != null ? reading : leadingUpTo(one, all, signal).size();
    Double warn = signal.warn();
    Double fail = signal.fail();
    if (fail != null
        && (fail.isInfinite() ? isOutOfItsRange(one) : reaches(signal, figure, fail))) {
      return Severity.FAIL;
    }
    return warn != null && (isOutOfItsRange(one) || reaches(signal, figure, warn))
        ? Severity.WARN
        : null;
  }

  /**
   * A sensor has one finding, and so have a signal's events at one place: the latest of the worst.
   */
  private List<Finding> judge(
      String host,
      List<PortStatus> ports,
      List<Observation> all,
      Predicate<Observation> counts,
      BiFunction<Observation, Finding, Finding> finish) {
    ObservationJudge own = new ObservationJudge(limits.on(host));
    Map<String, Finding> worst = new LinkedHashMap<>();
    for (Observation one : all) {
      Severity severity = own.severity(one, all);
      if (severity == null || !counts.test(one)) {
        continue;
      }
      PortName name = one.port();
      PortId port =
          ports.stream()
              .filter(
                  status -> name != null && status.name().compareTo(name) == 0 && status.isInUse())
              .map(PortId::of)
              .findFirst()
              .orElse(null);
      if (name == null || port != null) {
        ObservedSignal signal = requireNonNull(own.limits.observed().get(one.signal()));
        Finding finding =
            one.isEvent()
                ? ofEvents(signal, leadingUpTo(one, all, signal), one, severity)
                : ofGauge(signal, one, severity);
        worst.merge(
            one.isEvent() ? one.signal() + " " + name : one.key(),
            finish.apply(one, PortStatus.temper(finding.at(host, port, null), ports)),
            (earlier, later) -> earlier.isFailure() && !later.isFailure() ? earlier : later);
      }
    }
    return List.copyOf(worst.values());
  }

  private static boolean reaches(ObservedSignal signal, double figure, double limit) {
    return Double.isFinite(limit)
        && (signal.unit().lowerIsWorse() ? figure <= limit : figure >= limit);
  }

  /** A range includes its ends, and a critical level does not. */
  private static boolean isOutOfItsRange(Observation one) {
    Double value = one.value();
    Double floor = one.ownFloor();
    Double limit = one.ownLimit();
    return value != null
        && limit != null
        && (floor == null ? value >= limit : value < floor || value > limit);
  }

  private static List<Observation> leadingUpTo(
      Observation event, List<Observation> all, ObservedSignal signal) {
    return all.stream()
        .filter(
            other -> {
              Duration before = event.at().since(other.at());
              return other.signal().equals(event.signal())
                  && Objects.equals(other.port(), event.port())
                  && !before.isNegative()
                  && before.compareTo(signal.period()) < 0;
            })
        .toList();
  }

  private static Finding ofEvents(
      ObservedSignal signal, List<Observation> events, Observation last, Severity severity) {
    int count = events.size();
    String message =
        "%s %d%s in %s (%s), the last: %s"
            .formatted(
                signal.name(),
                count,
                count >= Observation.MOST_EVENTS ? " or more" : "",
                Words.duration(signal.period()),
                limitInWords(signal, severity),
                last.label());
    return Finding.of(signal.kind(), severity, null, null, last.label(), message)
        .withEvidence(
            new Evidence(
                signal.name(),
                count,
                count >= Observation.MOST_EVENTS,
                count,
                events.get(0).at().onClockOf(last.at()),
                last.at().time(),
                null));
  }

  private static Finding ofGauge(ObservedSignal signal, Observation one, Severity severity) {
    ObservedSignal.Unit unit = signal.unit();
    double value = requireNonNull(one.value());
    Double floor = one.ownFloor();
    String limit =
        reaches(
                signal,
                value,
                requireNonNull(severity == Severity.FAIL ? signal.fail() : signal.warn()))
            ? limitInWords(signal, severity)
            : floor == null
                ? verb(severity)
                    + " at "
                    + unit.of(requireNonNull(one.ownLimit()))
                    + ", the sensor's own limit"
                : "the module's own range is "
                    + Words.reading(floor)
                    + " to "
                    + unit.of(requireNonNull(one.ownLimit()));
    String message =
        signal.name()
            + " was "
            + unit.of(value)
            + (one.label().isEmpty() ? "" : " at sensor " + one.label())
            + (one.window().isZero() ? "" : " over " + Words.duration(one.window()))
            + " ("
            + limit
            + ")";
    return Finding.of(
        signal.kind(), severity, null, null, signal.name() + " " + unit.of(value), message);
  }

  private static String limitInWords(ObservedSignal signal, Severity severity) {
    return verb(severity)
        + " at "
        + signal
            .unit()
            .of(requireNonNull(severity == Severity.FAIL ? signal.fail() : signal.warn()));
  }

  private static String verb(Severity severity) {
    return severity == Severity.FAIL ? "fails" : "warns";
  }
}
