package io.bhealth.cli;

import io.bhealth.config.ConfigException;
import io.bhealth.config.Judges;
import io.bhealth.config.TimeRange;
import io.bhealth.judge.HostJudge;
import io.bhealth.report.HostPeriod;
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
  @Parameters(
      paramLabel = "NAME",
      description = "The host, with or without its domain, or an adapter's GUID.")
  String name = "";

  @Mixin RangeOptions when = new RangeOptions();

  @Option(names = "--all", description = "Fold nothing.")
  boolean all;

  @Option(names = "--json", description = "Print JSON.")
  boolean json;

  @Override
  public Integer call() throws ConfigException {
    TimeRange range = when.resolve(invocation);
    Instant now = invocation.clock().instant();
    HostJudge judge = Judges.ofHosts(invocation.policy());
    HostReport report =
        invocation.read(
            tables ->
                HostPeriod.report(
                    tables,
                    new HostQuery(tables, judge, now),
                    HostChoice.find(tables, name),
                    range,
                    now));
    if (json) {
      invocation.printJson(HostJson.write(report));
    } else {
      invocation.out().print(HostText.of(report, invocation.style(), all));
    }
    if (range.until() != null) {
      invocation.out().flush();
      invocation.message(
          "the history ends at "
              + invocation.style().time(range.end())
              + "; health and links are as they are now");
    }
    return 0;
  }
}
