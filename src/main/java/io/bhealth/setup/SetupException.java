package io.bhealth.setup;

/** A set-up cannot be made as asked. The message says what to do instead. */
public final class SetupException extends Exception {
  SetupException(String message) {
    super(message);
  }
}
