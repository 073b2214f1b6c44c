package io.bhealth.model;

import io.bhealth.model.fabric.Cable;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Something wrong, or unknown, at one place.
 *
 * @param host null on a cable that leads to no host
 * @param cable null unless a sweep saw it
 * @param port null when it concerns the whole host
 * @param summary a few words that fit a {@code badmin} comment: {@code 200 Gb/s expected 400}
 * @param message the whole fact with its window and load, without host and port
 * @param attribution null for link states, and outside jobs
 * @param beforeJob whether the fault was there before the job; null outside jobs or if unknown
 */
public record Finding(
    FindingKind kind,
    Severity severity,
    @Nullable String host,
    @Nullable PortId port,
    String summary,
    String message,
    @Nullable Evidence evidence,
    @Nullable Attribution attribution,
    @Nullable Boolean beforeJob,
    @Nullable Cable cable,
    @Internal Bearing bearing) {
  /** One that is not known to lie beside a job. */
  public Finding(
      FindingKind kind,
      Severity severity,
      @Nullable String host,
      @Nullable PortId port,
      String summary,
      String message,
      @Nullable Evidence evidence,
      @Nullable Attribution attribution,
      @Nullable Boolean beforeJob,
      @Nullable Cable cable) {
    this(
        kind,
        severity,
        host,
        port,
        summary,
        message,
        evidence,
        attribution,
        beforeJob,
        cable,
        Bearing.DIRECT);
  }

  /** The order of a job's findings. */
  @Internal
  public static int weightiestFirst(Finding left, Finding right) {
    return Comparator.comparing(Finding::weight)
        .thenComparing(finding -> !Unmeasured.REBOOTED.explains(finding))
        .thenComparing(Finding::worstFirst)
        .compare(left, right);
  }

  @Internal
  public Finding reworded(UnaryOperator<String> change) {
    return withMessage(change.apply(message));
  }

  @Internal
  public Weight weight() {
    if (kind.verdict() == Verdict.INCOMPLETE) {
      return Weight.UNKNOWN;
    }
    return switch (bearing) {
      case DECISIVE -> Weight.YES;
      case DIRECT -> isFailure() ? Weight.YES : Weight.POSSIBLY;
      case UNSURE -> Weight.POSSIBLY;
      case UNUSED_PORT, EXPLAINED, MARGIN -> Weight.NOTHING;
    };
  }

  /** With a reason that goes on its message. */
  @Internal
  public Finding bearing(Bearing newBearing, String why) {
    return new Finding(
        kind,
        severity,
        host,
        port,
        summary,
        message + "; " + why,
        evidence,
        attribution,
        beforeJob,
        cable,
        newBearing);
  }

  /** {@code symbol_error 500 in 15 min at 42% load}. An event has no load. */
  @Internal
  public String summaryWithLoad() {
    return evidence == null || isOfEvents() ? summary : summary + " " + Words.load(evidence.load());
  }

  /** Whether its evidence counts events, rather than a counter's rise. */
  @Internal
  public boolean isOfEvents() {
    return evidence != null && Catalogue.row(evidence.counter()) instanceof ObservedSignal;
  }

  /** Its place, and its counter or else its kind. Findings of one matter differ only in degree. */
  @Internal
  public String matter() {
    return place() + " " + (evidence == null ? kind : evidence.counter());
  }

  /** The first of each matter that the known ones do not cover. */
  @Internal
  public static List<Finding> beyond(List<Finding> findings, List<Finding> known) {
    Set<String> seen =
        known.stream().map(Finding::matter).collect(Collectors.toCollection(HashSet::new));
    return findings.stream().filter(finding -> seen.add(finding.matter())).toList();
  }

  /** Failures first, then by kind, then the larger rise. */
  public static int worstFirst(Finding left, Finding right) {
    return Comparator.comparing(Finding::severity)
        .thenComparing(Finding::kind)
        .thenComparingLong(finding -> finding.evidence == null ? 0 : -finding.evidence.worstHour())
        .compare(left, right);
  }

  public static Finding of(
      FindingKind kind,
      Severity severity,
      @Nullable String host,
      @Nullable PortId port,
      String summary,
      String message) {
    return new Finding(kind, severity, host, port, summary, message, null, null, null, null);
  }

  public Finding withEvidence(Evidence newEvidence) {
    return new Finding(
        kind,
        severity,
        host,
        port,
        summary,
        message,
        newEvidence,
        attribution,
        beforeJob,
        cable,
        bearing);
  }

  public Finding inJob(@Nullable Attribution newAttribution, @Nullable Boolean wasThereBefore) {
    return new Finding(
        kind,
        severity,
        host,
        port,
        summary,
        message,
        evidence,
        newAttribution,
        wasThereBefore,
        cable,
        bearing);
  }

  public Finding withMessage(String newMessage) {
    return new Finding(
        kind,
        severity,
        host,
        port,
        summary,
        newMessage,
        evidence,
        attribution,
        beforeJob,
        cable,
        bearing);
  }

  public boolean isFailure() {
    return severity == Severity.FAIL;
  }

  /**
   * Whether it stands until the hardware changes, as a link's state, too narrow a slot or a failing
   * gauge does.
   */
  @Internal
  public boolean isState() {
    return kind.isLinkState() || (isFailure() && evidence == null);
  }

  public Finding at(@Nullable String newHost, @Nullable PortId newPort, @Nullable Cable newCable) {
    return new Finding(
        kind,
        severity,
        newHost,
        newPort,
        summary,
        message,
        evidence,
        attribution,
        beforeJob,
        newCable,
        bearing);
  }

  public Finding asWarning(String why) {
    return isFailure()
        ? new Finding(
            kind,
            Severity.WARN,
            host,
            port,
            summary,
            message + "; " + why,
            evidence,
            attribution,
            beforeJob,
            cable,
            bearing)
        : this;
  }

  /**
   * {@code n05 mlx5_0/1}, with {@code at leaf02 port 1} if it was seen there; or two switch ports.
   */
  public String place() {
    String onHost = host == null ? null : host + (port == null ? "" : " " + port.name());
    if (cable == null || cable.isBetweenSwitches()) {
      return Objects.toString(cable == null ? onHost : cable, "the fabric");
    }
    return (onHost == null ? cable.farName() : onHost)
        + (cable.end() == Cable.End.SWITCH ? " at " : " on ")
        + cable;
  }
}
