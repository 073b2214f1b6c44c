package io.bhealth.cli;

import picocli.CommandLine.Command;

@Command(name = "notify", description = "Not built yet.")
final class NotifyCommand extends Subcommand {
  @Override
  public Integer call() {
    throw new CommandFailure("notify is not built yet");
  }
}
