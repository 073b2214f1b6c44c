package io.bhealth.cli;

import io.bhealth.config.Config;
import io.bhealth.config.ConfigException;
import io.bhealth.config.TimeRange;
import io.bhealth.report.csv.PeriodCsv;
import io.bhealth.report.json.PeriodJson;
import io.bhealth.report.period.Period;
import io.bhealth.report.period.PeriodQuery;
import io.bhealth.report.period.PeriodReport;
import io.bhealth.report.text.PeriodText;
import io.bhealth.web.PeriodPage;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "report",
    description = "Sum up a period, by default 7 days: closures, repairs, jobs and cables.")
final class ReportCommand extends Subcommand {
  @Mixin RangeOptions when = new RangeOptions();

  @Option(names = "--json", description = "Print JSON.")
  boolean json;

  @Option(names = "--csv", description = "Print CSV, with one figure a row.")
  boolean csv;

  @Option(names = "--html", description = "Print a page with charts, as one self-contained file.")
  boolean html;

  @Override
  public Integer call() throws ConfigException, IOException {
    if (Stream.of(json, csv, html).filter(chosen -> chosen).count() > 1) {
      throw CommandFailure.usage("choose one of --json, --csv and --html");
    }
    TimeRange range = when.resolve(invocation);
    Instant now = invocation.clock().instant();
    ZoneId zone = invocation.clock().getZone();
    Period period =
        Period.asked(range, now)
            .orElseThrow(() -> CommandFailure.usage("--since must be in the past"));
    Config config = invocation.policy();
    PeriodReport report =
        invocation.read(tables -> new PeriodQuery(tables, config, now, zone).of(period));
    if (json) {
      invocation.printJson(PeriodJson.write(report, invocation.style()));
    } else if (html) {
      invocation.out().print(new PeriodPage(report, zone).asFile(now));
    } else if (csv) {
      PeriodCsv.write(invocation.out(), report);
    } else {
      invocation.out().print(PeriodText.of(report, invocation.style()));
    }
    return 0;
  }
}
