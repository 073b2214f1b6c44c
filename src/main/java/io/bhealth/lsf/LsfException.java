package io.bhealth.lsf;

import io.bhealth.model.Words;

/** LSF did not answer, refused, or said something that cannot be trusted. */
public final class LsfException extends Exception {
  private static final long serialVersionUID = 1;

  private final boolean permissionDenied;

  public LsfException(String message) {
    this(message, false);
  }

  public LsfException(String message, boolean permissionDenied) {
    super(Words.printable(message));
    this.permissionDenied = permissionDenied;
  }

  /** Whether LSF refused because this account is no administrator. */
  public boolean isPermissionDenied() {
    return permissionDenied;
  }
}
