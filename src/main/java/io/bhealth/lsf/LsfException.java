package io.bhealth.lsf;

import io.bhealth.model.Words;

/** LSF did not answer, refused, or said something that cannot be trusted. */
public final class LsfException extends Exception {
  private static final long serialVersionUID = 1;

  private final boolean permissionDenied;
  private final boolean mayHaveRun;

  public LsfException(String message) {
    this(message, false);
  }

  public LsfException(String message, boolean permissionDenied) {
    this(message, permissionDenied, true);
  }

  private LsfException(String message, boolean permissionDenied, boolean mayHaveRun) {
    super(Words.printable(message));
    this.permissionDenied = permissionDenied;
    this.mayHaveRun = mayHaveRun;
  }

  /** The command could not be started, so it has surely changed nothing. */
  static LsfException neverRan(String message) {
    return new LsfException(message, false, false);
  }

  boolean mayHaveRun() {
    return mayHaveRun;
  }

  /** Whether LSF refused because this account is no administrator. */
  public boolean isPermissionDenied() {
    return permissionDenied;
  }
}
