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
  NO_START("no start"),
  NO_END("no end"),
  NO_RECORD("no record"),
  /** A host that is measured by its own samples has sent none since the job ended. */
  NO_SAMPLE_YET("no sample since the job's end"),
  REBOOTED("rebooted"),
  /** LSF has yet to say whether the job had other hosts. */
  HOSTS_NOT_NAMED("LSF has not named its hosts yet"),
  /** It was requeued before LSF could be asked. */
  HOSTS_NEVER_NAMED("LSF never named its hosts"),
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
