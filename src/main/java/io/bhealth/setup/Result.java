package io.bhealth.setup;

import org.jspecify.annotations.Nullable;

/**
 * What one of the doctor's checks found.
 *
 * @param remedy how to mend it, or how to find out
 */
public record Result(Status status, String message, @Nullable String remedy) {
  /** Only a failure makes the set-up fail. */
  public enum Status {
    OK,
    WARN,
    FAIL,
    /** It applies, but cannot be told from here. */
    UNKNOWN,
    /** It does not apply. */
    SKIPPED
  }

  static Result ok(String message) {
    return new Result(Status.OK, message, null);
  }

  static Result warn(String message, String remedy) {
    return new Result(Status.WARN, message, remedy);
  }

  static Result fail(String message, String remedy) {
    return new Result(Status.FAIL, message, remedy);
  }

  static Result unknown(String message, @Nullable String remedy) {
    return new Result(Status.UNKNOWN, message, remedy);
  }

  static Result skipped(String message) {
    return new Result(Status.SKIPPED, message, null);
  }
}
