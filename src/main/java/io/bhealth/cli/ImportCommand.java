package io.bhealth.cli;

import picocli.CommandLine.Command;

@Command(
    name = "import",
    description = "Store what another tool has measured.",
    subcommands = ImportIbdiagnetCommand.class)
final class ImportCommand extends Subcommand {
  @Override
  public Integer call() {
    throw CommandFailure.usage("say what to import: bhealth import ibdiagnet FILE");
  }
}
