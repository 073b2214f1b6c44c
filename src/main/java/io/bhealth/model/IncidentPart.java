package io.bhealth.model;

/** What an incident means for a host's closure now. */
@Internal
public record IncidentPart(long incident, Stage stage) {
  /** Where the host and its fellows stand. */
  public enum Stage {
    /** Its only faults are links that are down or slow with the others'. */
    OUT,
    /** The same, but others have just come back, so its next sample will probably say so too. */
    RETURNING,
    /** Its links are back. */
    BACK
  }
}
