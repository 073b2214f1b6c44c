package io.bhealth.cli;

import picocli.CommandLine.Command;

@Command(
    name = "metrics",
    description = "Collect metrics once, and print them.",
    subcommands = {MetricsHostCommand.class, MetricsLsfCommand.class})
final class MetricsCommand extends Subcommand {
  @Override
  public Integer call() {
    throw CommandFailure.usage("say which: 'metrics host' or 'metrics lsf'");
  }
}
