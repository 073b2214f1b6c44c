package io.bhealth.cli;

import picocli.CommandLine.Command;

@Command(name = "report", description = "Not built yet.")
final class ReportCommand extends Subcommand {
  @Override
  public Integer call() {
    throw new CommandFailure("report is not built yet");
  }
}
