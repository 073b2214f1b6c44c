package io.bhealth.cli;

import io.bhealth.config.ConfigException;
import io.bhealth.config.Judges;
import io.bhealth.judge.HostJudge;
import io.bhealth.report.HostQuery;
import io.bhealth.report.HostReport;
import io.bhealth.report.json.HostJson;
import io.bhealth.report.text.HostText;
import java.time.Instant;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "host",
    description = "Show a host's links, its last week, and the jobs that its faults touched.")
final class HostCommand extends Subcommand {
  @Parameters(paramLabel = "NAME", description = "The host, with or without its domain.")
  String name = "";

  @Mixin SinceOption since = new SinceOption();

  @Option(names = "--all", description = "Fold nothing.")
  boolean all;

  @Option(names = "--json", description = "Print JSON.")
  boolean json;

  @Override
  public Integer call() throws ConfigException {
    Instant from = since.resolve(invocation.clock());
    HostJudge judge = Judges.ofHosts(invocation.policy());
    HostReport report =
        invocation.read(
            tables ->
                new HostQuery(tables, judge, invocation.clock().instant())
                    .report(HostChoice.find(tables, name), from));
    if (json) {
      invocation.printJson(HostJson.write(report));
    } else {
      invocation.out().print(HostText.of(report, invocation.style(), all));
    }
    return 0;
  }
}
