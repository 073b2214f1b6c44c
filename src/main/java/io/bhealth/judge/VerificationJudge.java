package io.bhealth.judge;

import io.bhealth.model.Counter;
import io.bhealth.model.Delta;
import io.bhealth.model.Finding;
import io.bhealth.model.Internal;
import io.bhealth.model.PortName;
import io.bhealth.model.PortStatus;
import io.bhealth.model.PortWindow;
import io.bhealth.model.Traffic;
import io.bhealth.model.Words;
import io.bhealth.model.verify.Attempt;
import io.bhealth.model.verify.LoadEnd;
import io.bhealth.model.verify.Proof;
import io.bhealth.model.verify.Verification;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Judges a verification at the host's end. Any rise of a physical counter or of link_downed fails
 * it, and so does a link that was not as expected, and a reading or an event at its fail limit. It
 * passes only if stillness means something: the load ran long enough and did not fail, every port
 * under test carried {@code verify.min_load}, and every such counter could have shown a rise.
 */
public final class VerificationJudge {
  private VerificationJudge() {}

  public static Proof judge(Verification verification) {
    return judge(verification, verification.tried(), verification.trial().minLoad());
  }

  /** The ports that would have passed on their own. */
  @Internal
  public static List<PortName> passedPorts(Verification verification) {
    return verification.tried().stream()
        .filter(
            port ->
                judge(verification, List.of(port), verification.trial().minLoad()).status()
                    == Proof.Status.PASSED)
        .map(PortWindow::name)
        .toList();
  }

  /** As if only some of the ports had been tried. */
  static Proof judge(Verification verification, List<PortWindow> ports, double minLoad) {
    Verification.Result result = verification.result();
    if (result == null) {
      return Proof.of(
          Proof.Status.NOT_PROVEN, "no result has come: it is still running, or was killed");
    }
    Duration length = result.window().length();
    List<String> faults = new ArrayList<>();
    List<String> doubts = new ArrayList<>();
    doubtAbout(result.load()).ifPresent(doubts::add);
    Duration required = verification.trial().required();
    if (length.compareTo(required) < 0) {
      doubts.add(
          "the load ran for "
              + Words.duration(length)
              + ", short of verify.min_duration ("
              + Words.duration(required)
              + ")");
    }
    if (ports.isEmpty()) {
      doubts.add("the host has no port that is up or expected to be");
    }
    for (PortWindow port : ports) {
      Double load = port.load(length);
      faults.addAll(linkFaults(port.status()));
      // The host lists only those that failed.
      result.window().observations().stream()
          .filter(one -> port.name().equals(one.port()))
          .map(
              one ->
                  port.name()
                      + ": "
                      + one.signal()
                      + " "
                      + (one.value() == null
                          ? "(" + one.label() + ")"
                          : "was " + one.unit().of(one.value())))
          .distinct()
          .forEach(faults::add);
      if (!rises(port.deltas()).isEmpty()) {
        faults.add(
            port.name()
                + ": "
                + risesInWords(port.deltas())
                + " in "
                + Words.duration(length)
                + " "
                + Words.load(load));
      }
      if (load == null || Traffic.isIdle(load)) {
        doubts.add(port.name() + (load == null ? ": its load is unknown" : " was idle"));
      } else if (load < minLoad) {
        doubts.add(
            port.name()
                + " carried "
                + percent(load)
                + " of its rate, short of verify.min_load ("
                + percent(minLoad)
                + ")");
      }
      blindness(port.deltas()).ifPresent(blind -> doubts.add(port.name() + ": " + blind));
    }
    return Proof.weighing(faults, doubts);
  }

  /** Both ends together. */
  public static Proof judge(Attempt attempt) {
    return bothEnds(judge(attempt.verification()), attempt.switchEnd());
  }

  static Proof bothEnds(Proof host, Proof switchEnd) {
    boolean switchEndDecides =
        host.status() == Proof.Status.PASSED
            ? switchEnd.status() != Proof.Status.NOT_SWEPT
            : host.status() != Proof.Status.FAILED && switchEnd.status() == Proof.Status.FAILED;
    return switchEndDecides ? switchEnd : host;
  }

  public static List<String> linkFaults(PortStatus port) {
    return LinkJudge.judge("", port).stream()
        .filter(Finding::isState)
        .map(fault -> port.name() + ": " + fault.message())
        .toList();
  }

  /** Whether a counter has to stay still. */
  public static boolean mustBeStill(String counter) {
    return Counter.roleOf(counter).canClose();
  }

  /** {@code symbol_error +12, link_downed +1}; empty if all that has to was still. */
  public static String risesInWords(Map<String, Delta> deltas) {
    return rises(deltas).entrySet().stream()
        .map(
            rise ->
                rise.getKey()
                    + " +"
                    + rise.getValue().amount()
                    + (rise.getValue().isLowerBound() ? " or more" : ""))
        .collect(Collectors.joining(", "));
  }

  /** Why a rise could have gone unseen, if it could. */
  public static Optional<String> blindness(Map<String, Delta> deltas) {
    List<String> watched =
        deltas.keySet().stream()
            .filter(VerificationJudge::mustBeStill)
            .filter(
                name ->
                    !Counter.isPeriodic(name)
                        || deltas.getOrDefault(name, Delta.UNKNOWN).certainty()
                            == Delta.Certainty.EXACT)
            .sorted()
            .toList();
    if (watched.isEmpty()) {
      return Optional.of("no physical counter was read");
    }
    List<String> blind =
        watched.stream()
            .filter(
                name ->
                    deltas.getOrDefault(name, Delta.UNKNOWN).certainty() != Delta.Certainty.EXACT)
            .toList();
    return blind.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "a rise could have gone unseen in "
                + String.join(", ", blind)
                + " (saturated, unreadable, or cleared meanwhile)");
  }

  static Map<String, Delta> rises(Map<String, Delta> deltas) {
    Map<String, Delta> rises = new TreeMap<>(deltas);
    rises
        .entrySet()
        .removeIf(entry -> !mustBeStill(entry.getKey()) || entry.getValue().amount() == 0);
    return rises;
  }

  private static Optional<String> doubtAbout(LoadEnd load) {
    return switch (load.cause()) {
      case EXITED ->
          Objects.equals(load.exitStatus(), 0)
              ? Optional.empty()
              : Optional.of("the load failed with exit status " + load.exitStatus());
      case TIME_UP -> Optional.empty();
      case INTERRUPTED -> Optional.of("it was interrupted");
      case NOT_RUN -> Optional.of("the load was not run");
    };
  }

  /** Rounded down, so that a load just short of the least never reads as the same. */
  @Internal
  public static String percent(double share) {
    return Words.number(Math.floor(share * 10_000 + 1e-6) / 100) + "%";
  }
}
