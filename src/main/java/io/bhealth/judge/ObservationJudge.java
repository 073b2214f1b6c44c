package io.bhealth.judge;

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
import io.bhealth.model.Words;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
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
   * Judges a host by the observations of its newest sample.
   *
   * @param spent events up to this moment do not count
   * @param isRecent a finding needs an observation that passes this test; older events only add to
   *     it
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
    ObservationJudge own = new ObservationJudge(limits.on(host));
    Map<String, Finding> worst = new LinkedHashMap<>();
    for (Observation one : unspent) {
      PortName name = one.port();
      PortId port =
          name == null
              ? null
              : ports.stream()
                  .filter(status -> status.name().compareTo(name) == 0 && status.isInUse())
                  .map(PortId::of)
                  .findFirst()
                  .orElse(null);
      if (isRecent.test(one.at()) && (name == null || port != null)) {
        // A sensor has one finding, and so have a signal's events at one place: the latest of the
        // worst.
        own.judge(one, unspent)
            .ifPresent(
                finding ->
                    worst.merge(
                        one.isEvent() ? one.signal() + " " + name : one.key(),
                        PortStatus.temper(finding.at(host, port, null), ports),
                        (earlier, later) ->
                            earlier.isFailure() && !later.isFailure() ? earlier : later));
      }
    }
    return List.copyOf(worst.values());
  }

  /** Judges what a run saw. */
  public List<Finding> judgeRun(String host, RunWindow window) {
    return window.observations().isEmpty()
        ? List.of()
        : judgeHost(
            host,
            window.ports().stream().map(PortWindow::status).toList(),
            window.observations(),
            null,
            at -> true);
  }

  /**
   * The limit that one observation reaches, with the events among the others that led up to it. The
   * finding has no place.
   */
  public Optional<Finding> judge(Observation one, List<Observation> all) {
    ObservedSignal signal = limits.observed().get(one.signal());
    if (signal == null || one.isEvent() != (signal.type() == ObservedSignal.Type.EVENT)) {
      return Optional.empty();
    }
    Double reading = one.value();
    double figure =
        reading != null
            ? reading
            : (double) all.stream().filter(other -> leadsUpTo(other, one, signal.period())).count();
    Double warn = signal.warn();
    if (warn != null && one.ownLimit() != null) {
      warn = Math.min(warn, one.ownLimit());
    }
    if (signal.fail() != null && figure >= signal.fail()) {
      return Optional.of(finding(signal, one, figure, Severity.FAIL, signal.fail()));
    }
    return warn != null && figure >= warn
        ? Optional.of(finding(signal, one, figure, Severity.WARN, warn))
        : Optional.empty();
  }

  private static boolean leadsUpTo(Observation other, Observation event, Duration period) {
    Duration before = event.at().since(other.at());
    return other.signal().equals(event.signal())
        && Objects.equals(other.port(), event.port())
        && !before.isNegative()
        && before.compareTo(period) < 0;
  }

  private static Finding finding(
      ObservedSignal signal, Observation one, double figure, Severity severity, double limit) {
    String unit = signal.unit().symbol();
    String amount = Words.number(figure) + unit;
    String reached =
        (severity == Severity.FAIL ? "fails" : "warns") + " at " + Words.number(limit) + unit;
    // The label may be anyone's text, so it stays out of the summary, which goes to badmin.
    String summary =
        signal.name()
            + " "
            + amount
            + (one.isEvent() ? " in " + Words.duration(signal.period()) : "");
    String message =
        one.isEvent()
            ? summary
                + (figure >= Observation.MOST_EVENTS ? ", or more" : "")
                + " ("
                + reached
                + "), the last: "
                + one.label()
            : signal.name()
                + " was "
                + amount
                + " at sensor "
                + one.label()
                + " ("
                + reached
                + (Objects.equals(one.ownLimit(), limit) ? ", the sensor's own limit)" : ")");
    return Finding.of(signal.kind(), severity, null, null, summary, message);
  }
}
