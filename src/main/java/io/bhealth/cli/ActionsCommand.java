package io.bhealth.cli;

import io.bhealth.config.ConfigException;
import io.bhealth.config.TimeRange;
import io.bhealth.model.Decision;
import io.bhealth.model.Words;
import io.bhealth.model.json.DecisionJson;
import io.bhealth.report.csv.Csv;
import io.bhealth.report.text.ListText;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "actions",
    description = "List closures, openings, holds and would-be closures, oldest first.")
final class ActionsCommand extends Subcommand {
  @Mixin RangeOptions when = new RangeOptions();

  @Option(names = "--host", paramLabel = "HOSTS", description = "Only those on these hosts.")
  @Nullable String host;

  @Mixin ListOptions list = new ListOptions();

  @Override
  public Integer call() throws ConfigException, IOException {
    int limit = list.checkedLimit();
    TimeRange range = when.resolve(invocation);
    List<Decision> decisions =
        invocation.read(
            tables ->
                tables
                    .decisions()
                    .between(
                        range.start(),
                        range.end(),
                        HostChoice.filter(invocation, tables, host),
                        limit + 1));
    boolean cut = decisions.size() > limit;
    list.print(
        invocation,
        decisions.subList(cut ? decisions.size() - limit : 0, decisions.size()),
        DecisionJson::write,
        Csv.ACTIONS,
        shown -> ListText.actions(shown, invocation.style()));
    if (cut) {
      list.reportCut(invocation, "the latest " + Words.count(limit, "action"));
    }
    return 0;
  }
}
