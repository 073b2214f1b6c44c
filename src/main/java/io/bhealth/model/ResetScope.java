package io.bhealth.model;

/** What a reset clears. Traffic is never among it. */
@Internal
public enum ResetScope {
  /** Wait fills on every busy port, and other monitors read the error totals. */
  WAIT("0x10000"),
  ERRORS_AND_WAIT("0x10fff");

  private final String mask;

  ResetScope(String mask) {
    this.mask = mask;
  }

  /** For perfquery. */
  public String mask() {
    return mask;
  }

  public boolean covers(String name) {
    Counter counter = Counter.named(name).orElse(null);
    return counter != null
        && counter.isResettable()
        && (this == ERRORS_AND_WAIT || counter.role() == Counter.Role.WAIT);
  }
}
