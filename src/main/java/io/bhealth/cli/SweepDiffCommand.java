package io.bhealth.cli;

import io.bhealth.config.Config;
import io.bhealth.config.ConfigException;
import io.bhealth.report.SweepDiff;
import io.bhealth.report.SweepDiffQuery;
import io.bhealth.report.json.SweepJson;
import io.bhealth.report.text.SweepDiffText;
import io.bhealth.store.SweepRow;
import io.bhealth.store.Tables;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "diff", description = "Show what rose, went down or slowed between two sweeps.")
final class SweepDiffCommand extends Subcommand {
  @Parameters(
      arity = "0..2",
      paramLabel = "SWEEP",
      description =
          "Ids or baseline names. One is compared with the latest (default: the last two).")
  List<String> sweeps = new ArrayList<>();

  @Option(names = "--baseline", paramLabel = "NAME", description = "The sweep to compare with.")
  @Nullable String baseline;

  @Option(names = "--all", description = "Fold nothing.")
  boolean all;

  @Option(names = "--json", description = "Print JSON.")
  boolean json;

  @Override
  public Integer call() throws ConfigException {
    List<String> named = Stream.concat(Stream.ofNullable(baseline), sweeps.stream()).toList();
    if (named.size() > 2) {
      throw CommandFailure.usage("name at most two sweeps, counting --baseline");
    }
    Config config = invocation.policy();
    SweepDiff diff =
        invocation.read(
            tables -> {
              List<SweepRow> rows = choose(tables, named);
              return new SweepDiffQuery(tables, config.limits(), config.links())
                  .between(rows.size() == 1 ? null : rows.get(0), rows.get(rows.size() - 1));
            });
    if (json) {
      invocation.printJson(SweepJson.diff(diff));
      if (diff.earlier() == null) {
        invocation.message("these are link states alone: rises need two sweeps");
      }
    } else {
      invocation.out().print(SweepDiffText.of(diff, invocation.style(), all));
    }
    return 0;
  }

  /** One or two sweeps, the earlier first whichever way they were named. */
  private static List<SweepRow> choose(Tables tables, List<String> named) {
    List<SweepRow> rows = new ArrayList<>();
    named.forEach(name -> rows.add(SweepChoice.find(tables, name)));
    if (rows.isEmpty()) {
      rows.add(SweepChoice.latest(tables));
    } else if (rows.size() == 1) {
      rows.addAll((rows.get(0).imported() ? tables.importedSweeps() : tables.sweeps()).latest(1));
    } else if (rows.get(0).imported() != rows.get(1).imported()) {
      throw CommandFailure.usage(
          "a sweep from a dump can only be compared with another from a dump");
    }
    if (rows.size() < 2) {
      tables.sweeps().before(rows.get(0)).ifPresent(rows::add);
    }
    return rows.stream().distinct().sorted(Comparator.comparingLong(SweepRow::id)).toList();
  }
}
