package io.bhealth.cli;

import io.bhealth.config.Config;
import io.bhealth.config.ConfigException;
import io.bhealth.report.ClusterStatus;
import io.bhealth.report.FabricQuery;
import io.bhealth.report.json.StatusJson;
import io.bhealth.report.text.StatusText;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "status",
    description = "Show whether bhealth is at work, what is closed, and what waits for a person.")
final class StatusCommand extends Subcommand {
  @Option(names = "--json", description = "Print JSON.")
  boolean json;

  @Override
  public Integer call() throws ConfigException {
    Config policy = invocation.policy();
    ClusterStatus status =
        invocation.read(
            tables ->
                ClusterStatus.of(
                    tables,
                    policy,
                    new FabricQuery(policy.limits()),
                    invocation.clock().instant()));
    if (json) {
      invocation.printJson(StatusJson.write(status));
    } else {
      invocation.out().print(StatusText.of(status, invocation.style()));
    }
    return 0;
  }
}
