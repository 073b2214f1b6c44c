package io.bhealth.cli;

import io.bhealth.config.Config;
import io.bhealth.config.ConfigException;
import io.bhealth.host.Observer;
import io.bhealth.metrics.HostMetrics;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "host", description = "Print this host's InfiniBand metrics. It writes nothing.")
final class MetricsHostCommand extends Subcommand {
  @Mixin MetricsFormat format = new MetricsFormat();

  @Override
  public Integer call() throws ConfigException, IOException {
    Config config = invocation.configOrDefaults();
    format.print(
        new HostMetrics(config)
            .collect(Observer.Totals.NOW, format.isDatadog(), config.host().deadline()),
        config,
        invocation.out());
    return 0;
  }
}
