package io.bhealth.cli;

import io.bhealth.config.Config;
import io.bhealth.config.ConfigException;
import io.bhealth.metrics.lsf.LsfMetrics;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "lsf",
    description = "Print LSF's metrics: exit 1 if LSF or one of the sources failed.")
final class MetricsLsfCommand extends Subcommand {
  @Mixin MetricsFormat format = new MetricsFormat();

  @Override
  public Integer call() throws ConfigException, IOException {
    Config config = invocation.configOrDefaults();
    try (LsfMetrics lsf = new LsfMetrics(config, invocation.runner(), invocation.clock())) {
      format.print(lsf.collectOnce(), config, invocation.out());
      return lsf.allHealthy() ? 0 : 1;
    }
  }
}
