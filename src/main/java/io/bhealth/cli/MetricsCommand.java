package io.bhealth.cli;

import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(name = "metrics", description = "Collect metrics once, and print them.")
final class MetricsCommand implements Callable<Integer> {
  private final Invocation invocation;

  MetricsCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  List<Callable<Integer>> subcommands() {
    return List.of(new MetricsHostCommand(invocation), new MetricsLsfCommand(invocation));
  }

  @Override
  public Integer call() {
    throw CommandFailure.usage("say which: 'metrics host' or 'metrics lsf'");
  }
}
