package io.bhealth.cli;

import io.bhealth.config.ConfigException;
import io.bhealth.report.SweepListing;
import io.bhealth.report.csv.SweepTsv;
import io.bhealth.report.json.SweepJson;
import io.bhealth.report.text.SweepText;
import io.bhealth.store.SweepRow;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "show", description = "Show every port of a sweep.")
final class SweepShowCommand extends Subcommand {
  @Parameters(
      arity = "0..1",
      paramLabel = "SWEEP",
      description = "An id or baseline name (default: the latest).")
  @Nullable String sweep;

  @Option(names = "--tsv", description = "Print one tab-separated line a port, fit for diff(1).")
  boolean tsv;

  @Option(
      names = "--traffic",
      description = "With --tsv: add the traffic and wait counters, which move by themselves.")
  boolean traffic;

  @Option(names = "--json", description = "Print JSON.")
  boolean json;

  @Override
  public Integer call() throws ConfigException, IOException {
    if (tsv && json) {
      throw CommandFailure.usage("choose --tsv or --json, not both");
    }
    if (traffic && !tsv) {
      throw CommandFailure.usage("--traffic goes with --tsv");
    }
    SweepListing listing =
        invocation.read(
            tables -> {
              SweepRow row =
                  sweep == null ? SweepChoice.latest(tables) : SweepChoice.find(tables, sweep);
              return SweepListing.of(row, tables.sweeps().load(row));
            });
    if (json) {
      invocation.printJson(SweepJson.listing(listing));
    } else if (tsv) {
      SweepTsv.write(invocation.out(), listing, traffic);
      SweepRow row = listing.summary().row();
      if (row.partial()) {
        invocation.message(
            "sweep " + row.id() + " was partial, so ports may be missing or unknown");
      }
    } else {
      invocation.out().print(SweepText.of(listing, invocation.style()));
    }
    return 0;
  }
}
