package io.bhealth.cli;

import io.bhealth.config.ConfigException;
import io.bhealth.config.TimeRange;
import io.bhealth.evaluator.IncidentSummary;
import io.bhealth.model.Words;
import io.bhealth.report.json.IncidentJson;
import io.bhealth.report.text.IncidentText;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "incidents",
    description = "List the times that many hosts failed together, oldest first.")
final class IncidentsCommand extends Subcommand {
  @Mixin RangeOptions when = new RangeOptions();

  @Mixin ListOptions list = new ListOptions();

  @Override
  public Integer call() throws ConfigException, IOException {
    int limit = list.checkedLimit();
    TimeRange range = when.resolve(invocation);
    List<IncidentSummary> incidents =
        invocation.read(
            tables ->
                tables.incidents().between(range.start(), range.end(), limit + 1).stream()
                    .flatMap(id -> IncidentSummary.read(tables, id).stream())
                    .toList());
    boolean cut = incidents.size() > limit;
    list.print(
        invocation,
        incidents.subList(cut ? 1 : 0, incidents.size()),
        IncidentJson::write,
        IncidentJson.CSV_COLUMNS,
        shown -> IncidentText.list(shown, invocation.style()));
    if (cut) {
      list.reportCut(invocation, "the latest " + Words.count(limit, "incident"));
    }
    return 0;
  }
}
