package io.bhealth.cli;

import io.bhealth.config.ConfigException;
import io.bhealth.model.Words;
import io.bhealth.report.csv.Csv;
import io.bhealth.report.json.SweepJson;
import io.bhealth.report.text.SweepText;
import io.bhealth.store.SweepRow;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "list", description = "List the stored sweeps, latest first.")
final class SweepListCommand extends Subcommand {
  @Mixin ListOptions list = new ListOptions();

  @Override
  public Integer call() throws ConfigException, IOException {
    int limit = list.checkedLimit();
    List<SweepRow> rows = invocation.read(tables -> tables.sweeps().latestOfBothSeries(limit + 1));
    list.print(
        invocation,
        rows,
        SweepJson::row,
        Csv.SWEEPS,
        shown -> SweepText.list(shown, invocation.style()));
    if (rows.size() > limit) {
      list.reportCut(invocation, "the latest " + Words.count(limit, "sweep"));
    }
    return 0;
  }
}
