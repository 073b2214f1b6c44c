package io.bhealth.cli;

import io.bhealth.config.ConfigException;
import io.bhealth.config.Judges;
import io.bhealth.config.TimeRange;
import io.bhealth.judge.JobJudge;
import io.bhealth.report.congestion.CongestionReport;
import io.bhealth.report.congestion.RecentRoot;
import io.bhealth.report.json.CongestionJson;
import io.bhealth.report.text.CongestionText;
import java.time.Instant;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "congestion",
    description =
        "List congestion trees with their roots, victims and jobs, by default for an hour.",
    subcommands = CongestionTuneCommand.class)
final class CongestionCommand extends Subcommand {
  @Mixin RangeOptions when = new RangeOptions();

  @Option(names = "--json", description = "Print JSON.")
  boolean json;

  @Option(names = "--all", description = "List every tree, victim and job.")
  boolean all;

  @Override
  public Integer call() throws ConfigException {
    TimeRange range = when.resolve(invocation);
    Instant from = range.start(RecentRoot.PERIOD, invocation.clock().instant());
    JobJudge judge = Judges.ofJobs(invocation.policy());
    CongestionReport.Bounds bounds =
        all ? CongestionReport.Bounds.NONE : CongestionReport.Bounds.COMMAND;
    CongestionReport report =
        invocation.read(tables -> CongestionReport.of(tables, judge, from, range.end(), bounds));
    if (json) {
      invocation.printJson(CongestionJson.write(report));
    } else {
      invocation.out().print(CongestionText.of(report, invocation.style(), all));
    }

    return 0;
  }
}
