package io.bhealth.model;

import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * Something wrong, or unknown, at one place.
 *
 * @param port null when it concerns the whole host
 * @param summary a few words that fit a {@code badmin} comment: {@code 200 Gb/s expected 400}
 * @param message the whole fact with its window and load, without host and port
 * @param attribution null for link states, and outside jobs
 * @param beforeJob whether the fault was there before the job; null outside jobs or if unknown
 */
public record Finding(
    FindingKind kind,
    Severity severity,
    String host,
    @Nullable PortId port,
    String summary,
    String message,
    @Nullable Evidence evidence,
    @Nullable Attribution attribution,
    @Nullable Boolean beforeJob) {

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
      String host,
      @Nullable PortId port,
      String summary,
      String message) {
    return new Finding(kind, severity, host, port, summary, message, null, null, null);
  }

  public Finding withEvidence(Evidence newEvidence) {
    return new Finding(
        kind, severity, host, port, summary, message, newEvidence, attribution, beforeJob);
  }

  public Finding inJob(@Nullable Attribution newAttribution, @Nullable Boolean wasThereBefore) {
    return new Finding(
        kind, severity, host, port, summary, message, evidence, newAttribution, wasThereBefore);
  }

  public boolean isFailure() {
    return severity == Severity.FAIL;
  }
}
