package io.bhealth.cli;

import io.bhealth.config.Config;
import io.bhealth.config.ConfigException;
import io.bhealth.model.json.Json;
import io.bhealth.report.BadLink;
import io.bhealth.report.FabricQuery;
import io.bhealth.report.FabricReport;
import io.bhealth.report.FabricState;
import io.bhealth.report.NamedPort;
import io.bhealth.report.NotFoundException;
import io.bhealth.report.csv.Csv;
import io.bhealth.report.json.FabricJson;
import io.bhealth.report.text.BadLinkWords;
import io.bhealth.report.text.FabricText;
import io.bhealth.store.Tables;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "fabric",
    description = "List the fabric's bad links with their hosts and jobs, or show one switch.")
final class FabricCommand extends Subcommand {
  @Parameters(
      paramLabel = "SWITCH",
      arity = "0..1",
      description = "A switch's name or GUID, for its ports.")
  @Nullable String name;

  @Option(names = "--all", description = "Fold nothing, and list every switch.")
  boolean all;

  @Option(names = "--json", description = "Print JSON.")
  boolean json;

  @Option(names = "--csv", description = "Print the bad links, or the switch's ports, as CSV.")
  boolean csv;

  /** The switch is null for the whole fabric. */
  private record Found(
      FabricReport report, FabricState.@Nullable Judged one, List<BadLink> links) {}

  @Override
  public Integer call() throws ConfigException, IOException {
    if (json && csv) {
      throw CommandFailure.usage("choose --json or --csv, not both");
    }
    Config config = invocation.config();
    Found found = invocation.read(tables -> find(tables, config));
    if (json) {
      invocation.printJson(asJson(found));
    } else if (csv) {
      printCsv(found);
    } else {
      FabricText text = new FabricText(found.report(), invocation.style(), all);
      invocation
          .out()
          .print(
              found.one() == null
                  ? text.ofFabric(found.links())
                  : text.ofSwitch(found.one(), found.links()));
    }
    return 0;
  }

  private Found find(Tables tables, Config config) {
    FabricReport report =
        FabricReport.of(
            tables, new FabricQuery(config.limits()), config, invocation.clock().instant());
    if (name == null) {
      return new Found(report, null, report.follow(tables, report.onCables()));
    }
    try {
      FabricState.Judged one = NamedPort.ofSwitch(tables, report.state(), name);
      return new Found(report, one, report.follow(tables, one.findings()));
    } catch (NotFoundException e) {
      throw new CommandFailure(String.valueOf(e.getMessage()), e);
    }
  }

  private static Map<String, Object> asJson(Found found) {
    FabricReport report = found.report();
    Map<String, Object> json = FabricJson.heading(report);
    json.put("findings", Json.list(found.links(), FabricJson::link));
    if (found.one() == null) {
      json.put(
          "switches",
          Json.list(report.state().judged(), one -> FabricJson.summary(one, report.tiers())));
    } else {
      json.put("switch", FabricJson.withPorts(found.one()));
    }
    return json;
  }

  /** Rows cannot say what is unknown, and no rows must not pass for a sound fabric. */
  private void printCsv(Found found) throws IOException {
    if (found.one() == null) {
      Csv.write(
          invocation.out(),
          FabricJson.LINK_COLUMNS,
          found.links().stream().map(FabricJson::link).toList());
      if (found.links().isEmpty()) {
        invocation.message(BadLinkWords.headline(found.report()));
      }
    } else {
      Csv.write(invocation.out(), FabricJson.PORT_COLUMNS, FabricJson.ports(found.one()));
    }
    found.report().caveats().forEach(invocation::message);
  }
}
