package io.bhealth.cli;

import org.jspecify.annotations.Nullable;

/** Ends a subcommand with a message on stderr and exit status 1, or 2 for wrong usage. */
final class CommandFailure extends RuntimeException {
  private final int status;

  CommandFailure(String message) {
    this(message, null, 1);
  }

  CommandFailure(String message, Throwable cause) {
    this(message, cause, 1);
  }

  private CommandFailure(String message, @Nullable Throwable cause, int status) {
    super(message, cause);
    this.status = status;
  }

  static CommandFailure usage(String message) {
    return new CommandFailure(message, null, 2);
  }

  int status() {
    return status;
  }
}
