package io.bhealth.model;

/**
 * One counter on a host's odometer. Both numbers start at 0 with the epoch and only go up.
 *
 * @param doubts how many steps may have missed part of the rise
 * @param status whether the register can show a rise from here on
 */
public record Count(long total, long doubts, Status status) {
  /** A register's condition at the end of a sample, after any reset. */
  public enum Status {
    LIVE,
    PINNED,
    UNREADABLE
  }
}
