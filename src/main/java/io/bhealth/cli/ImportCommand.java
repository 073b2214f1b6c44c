package io.bhealth.cli;

import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(name = "import", description = "Store what another tool has measured.")
final class ImportCommand implements Callable<Integer> {
  private final Invocation invocation;

  ImportCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  /** The commands under {@code import}. Each class carries picocli's {@code @Command}. */
  List<Callable<Integer>> subcommands() {
    return List.of(new ImportIbdiagnetCommand(invocation));
  }

  @Override
  public Integer call() {
    throw CommandFailure.usage("say what to import: bhealth import ibdiagnet FILE");
  }
}
