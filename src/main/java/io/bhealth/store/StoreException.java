package io.bhealth.store;

import org.jspecify.annotations.Nullable;

/** The store cannot be used. The message says why, for the person at the terminal. */
public final class StoreException extends RuntimeException {
  StoreException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
