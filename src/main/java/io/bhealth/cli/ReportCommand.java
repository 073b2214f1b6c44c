package io.bhealth.cli;

import io.bhealth.config.Config;
import io.bhealth.config.ConfigException;
import io.bhealth.report.csv.PeriodCsv;
import io.bhealth.report.json.PeriodJson;
import io.bhealth.report.period.Period;
import io.bhealth.report.period.PeriodQuery;
import io.bhealth.report.period.PeriodReport;
import io.bhealth.report.text.PeriodText;
import io.bhealth.web.PeriodPage;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "report",
    description = "Sum up a period, by default 7 days: closures, repairs, jobs and cables.")
final class ReportCommand extends Subcommand {
  @Option(
      names = "--since",
      paramLabel = "WHEN",
      description =
          "Its start: a duration back (30d), or a local date and time (default: 7 days before its end).")
  @Nullable String since;

  @Option(names = "--until", paramLabel = "WHEN", description = "Its end (default: now).")
  @Nullable String until;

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
    // One reading of the clock, so that --since 7d is seven days exactly.
    Clock clock = Clock.fixed(invocation.clock().instant(), invocation.clock().getZone());
    Period period =
        Period.asked(time("--since", since, clock), time("--until", until, clock), clock.instant())
            .orElseThrow(
                () -> CommandFailure.usage("--since must be in the past, and before --until"));
    Config config = invocation.policy();
    PeriodReport report =
        invocation.read(
            tables -> new PeriodQuery(tables, config, clock.instant(), clock.getZone()).of(period));
    if (json) {
      invocation.printJson(PeriodJson.write(report, invocation.style()));
    } else if (html) {
      invocation.out().print(new PeriodPage(report, clock.getZone()).asFile(clock.instant()));
    } else if (csv) {
      PeriodCsv.write(invocation.out(), report);
    } else {
      invocation.out().print(PeriodText.of(report, invocation.style()));
    }
    return 0;
  }

  private static @Nullable Instant time(String option, @Nullable String text, Clock clock) {
    return text == null ? null : SinceOption.parse(option, text, clock, clock.instant()::minus);
  }
}
