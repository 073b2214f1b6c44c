package io.bhealth.cli;

import io.bhealth.config.ConfigException;
import io.bhealth.config.Judges;
import io.bhealth.judge.JobJudge;
import io.bhealth.report.congestion.CongestionReport;
import io.bhealth.report.congestion.RecentRoot;
import io.bhealth.report.json.CongestionJson;
import io.bhealth.report.text.CongestionText;
import java.time.Instant;
import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "congestion",
    description =
        "List congestion trees with their roots, victims and jobs, by default for an hour.",
    subcommands = CongestionTuneCommand.class)
final class CongestionCommand extends Subcommand {
  @Mixin SinceOption since = new SinceOption();

  @Option(names = "--json", description = "Print JSON.")
  boolean json;

  @Option(names = "--all", description = "List every tree, victim and job.")
  boolean all;

  @Override
  public Integer call() throws ConfigException {
    Instant from =
        Objects.requireNonNullElse(
            since.resolve(invocation.clock()),
            invocation.clock().instant().minus(RecentRoot.PERIOD));
    JobJudge judge = Judges.ofJobs(invocation.policy());
    CongestionReport.Bounds bounds =
        all ? CongestionReport.Bounds.NONE : CongestionReport.Bounds.COMMAND;
    CongestionReport report =
        invocation.read(tables -> CongestionReport.of(tables, judge, from, bounds));
    if (json) {
      invocation.printJson(CongestionJson.write(report));
    } else {
      invocation.out().print(CongestionText.of(report, invocation.style(), all));
    }

    return 0;
  }
}
