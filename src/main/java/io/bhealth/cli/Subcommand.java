package io.bhealth.cli;

import java.util.concurrent.Callable;
import picocli.CommandLine;

/**
 * A command under {@code bhealth}. Picocli fills in its options, and calls it for the exit status.
 */
abstract class Subcommand implements Callable<Integer> {
  @SuppressWarnings("NullAway.Init") // Set by supply, before anything is parsed.
  Invocation invocation;

  /** Hands the invocation to every command in the tree. */
  static void supply(CommandLine line, Invocation invocation) {
    if (line.getCommand() instanceof Subcommand command) {
      command.invocation = invocation;
    }
    line.getSubcommands().values().forEach(child -> supply(child, invocation));
  }
}
