package io.bhealth.model;

import org.jspecify.annotations.Nullable;

/** Why something is unknown. Each reason's words are its findings' summary, and are stored so. */
@Internal
public enum Unmeasured {
  SILENT("silent"),
  NEVER_REPORTED("never reported"),
  NO_PORTS("no ports"),
  NOT_READ("not read"),
  BLIND_COUNTERS("counters unknown"),
  REFUSED("refused"),
  NO_START("no start"),
  NO_END("no end"),
  NO_RECORD("no record"),
  /** The evidence is there, but damaged. */
  NOT_JUDGED("cannot be judged");

  private final String summary;

  Unmeasured(String summary) {
    this.summary = summary;
  }

  public Finding finding(@Nullable String host, @Nullable PortId port, String message) {
    return Finding.of(FindingKind.UNMEASURED, Severity.WARN, host, port, summary, message);
  }

  public boolean explains(Finding finding) {
    return finding.kind() == FindingKind.UNMEASURED && finding.summary().equals(summary);
  }
}
