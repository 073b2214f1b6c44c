package io.bhealth.store;

import org.jspecify.annotations.Nullable;

/** The store cannot be used. The message says why, for the person at the terminal. */
public final class StoreException extends RuntimeException {
  private final boolean missing;

  StoreException(String message, @Nullable Throwable cause) {
    this(message, cause, false);
  }

  private StoreException(String message, @Nullable Throwable cause, boolean missing) {
    super(message, cause);
    this.missing = missing;
  }

  static StoreException missing(String name) {
    return new StoreException(
        "there is no store at " + name + "; `bhealth poll` makes it on the management host",
        null,
        true);
  }

  /** Whether all that is wrong is that nobody has made the store yet. */
  public boolean isMissing() {
    return missing;
  }
}
