package io.bhealth.cli;

import picocli.CommandLine.Command;

@Command(name = "fabric", description = "Not built yet.")
final class FabricCommand extends Subcommand {
  @Override
  public Integer call() {
    throw new CommandFailure("fabric is not built yet");
  }
}
