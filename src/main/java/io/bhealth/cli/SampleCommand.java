package io.bhealth.cli;

import io.bhealth.config.Config;
import io.bhealth.config.ConfigException;
import io.bhealth.config.ConfigFile;
import io.bhealth.host.Occasion;
import io.bhealth.host.Privilege;
import io.bhealth.host.Sampled;
import io.bhealth.host.Sampler;
import io.bhealth.metrics.HostExporter;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code bin/bhealth} sends the plain form to the hooks' lighter main; this has the options. */
@Command(
    name = "sample",
    description = "Take one sample of this host between hooks, as the systemd timer does.")
final class SampleCommand extends Subcommand {
  @Option(names = "--force", description = "Deliver the sample even if nothing has changed.")
  boolean force;

  @Override
  public Integer call() throws IOException, ConfigException {
    Config config = ConfigFile.readLeniently(invocation.configPath(), invocation::message);
    take(force ? new Occasion.Report() : new Occasion.Timer(), config, invocation);
    new HostExporter(config, invocation::message).export();
    return 0;
  }

  static Sampled take(Occasion occasion, Config config, Invocation invocation) throws IOException {
    Privilege privilege = new Privilege(config.host().stateDir());
    if (!privilege.isHeld()) {
      throw new CommandFailure(privilege.refusal());
    }
    Sampler sampler = new Sampler(config, invocation.runner(), invocation::message);
    return occasion instanceof Occasion.Accept
        ? sampler.sample(occasion)
        : sampler.programs().sample(occasion, sampler::sample);
  }
}
