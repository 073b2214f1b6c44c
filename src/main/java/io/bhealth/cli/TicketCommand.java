package io.bhealth.cli;

import picocli.CommandLine.Command;

@Command(name = "ticket", description = "Not built yet.")
final class TicketCommand extends Subcommand {
  @Override
  public Integer call() {
    throw new CommandFailure("ticket is not built yet");
  }
}
