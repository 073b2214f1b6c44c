package io.bhealth.cli;

import io.bhealth.config.ConfigException;
import io.bhealth.config.TimeRange;
import io.bhealth.model.Limits;
import io.bhealth.report.Notes;
import io.bhealth.report.SuspectReport;
import io.bhealth.report.SuspectsQuery;
import io.bhealth.report.csv.Csv;
import io.bhealth.report.json.SuspectJson;
import io.bhealth.report.text.SuspectsText;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "suspects",
    description = "Rank the hosts and cables that keep turning up, by default over 30 days.")
final class SuspectsCommand extends Subcommand {
  @Mixin RangeOptions when = new RangeOptions();
  @Mixin ListOptions list = new ListOptions();

  @Override
  public Integer call() throws ConfigException, IOException {
    int limit = list.checkedLimit();
    Instant now = invocation.clock().instant();
    TimeRange range = when.resolve(invocation);
    Instant from = range.start(SuspectsQuery.USUAL_WINDOW, now);
    Limits limits = invocation.policy().limits();
    List<SuspectReport> suspects =
        invocation.read(
            tables -> new SuspectsQuery(tables, limits, from, range.end(), now).list(limit + 1));
    Notes notes = invocation.read(Notes::read);
    list.print(
        invocation,
        suspects,
        suspect -> SuspectJson.write(suspect, notes),
        Csv.SUSPECTS,
        shown -> SuspectsText.of(shown, notes, invocation.style()));
    if (suspects.size() > limit) {
      list.reportCut(invocation, "the first " + limit);
    }
    SuspectsQuery.caveat(from, range.end(now)).ifPresent(invocation::message);
    return 0;
  }
}
