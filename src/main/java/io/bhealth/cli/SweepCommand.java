package io.bhealth.cli;

import io.bhealth.config.Config;
import io.bhealth.config.ConfigException;
import io.bhealth.exec.Background;
import io.bhealth.ib.FabricException;
import io.bhealth.model.Words;
import io.bhealth.model.fabric.FabricPort;
import io.bhealth.poller.Sweeper;
import io.bhealth.store.Store;
import io.bhealth.store.SweepRow;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "sweep",
    description = "Read every port of the fabric, and store its counters, links and routes.",
    subcommands = {SweepDiffCommand.class, SweepShowCommand.class, SweepListCommand.class})
final class SweepCommand extends Subcommand {
  private static final int LONGEST_LOAD = 500;

  /** It starts with a letter, so that it is never taken for a sweep's id. */
  private static final Pattern NAME = Pattern.compile("\\p{L}[\\p{L}\\p{N}._-]{0,63}");

  @Option(
      names = "--load",
      paramLabel = "TEXT",
      description = "What the fabric did since the last sweep, such as '15 min under IOR'.")
  @Nullable String load;

  @Option(names = "--reset", description = "Store the totals, then clear errors and wait.")
  boolean reset;

  @Option(
      names = "--name",
      paramLabel = "BASELINE",
      description = "Name it, to compare with later.")
  @Nullable String name;

  @Option(names = "--accept", description = "From now on, expect the links to be as they are.")
  boolean accept;

  @Option(names = "--json", description = "Print JSON.")
  boolean json;

  @Override
  public Integer call() throws ConfigException, IOException, InterruptedException {
    if (load != null && (load.isBlank() || load.length() > LONGEST_LOAD)) {
      throw CommandFailure.usage("--load must have 1 to " + LONGEST_LOAD + " characters");
    }
    checkName(name);
    Config config = invocation.config();
    Sweeper.Result result;
    String location = config.store();
    Background<Store> store = Background.start(() -> Store.openOrCreate(location));
    try {
      result =
          new Sweeper(config, store::result, invocation.runner(), invocation.clock())
              .sweep(
                  new Sweeper.Request(name, load, reset, accept),
                  () -> invocation.message("waiting for another sweep to end"));
    } catch (FabricException e) {
      throw new CommandFailure("no sweep was stored: " + e.getMessage(), e);
    } finally {
      store.result().close();
    }
    print(result);
    result.reading().problems().forEach(invocation::message);
    return result.reading().problems().isEmpty() ? 0 : 1;
  }

  static void checkName(@Nullable String name) {
    if (name != null && !NAME.matcher(name).matches()) {
      throw CommandFailure.usage(
          "--name must start with a letter, and have up to 64 letters, digits, '.', '_' or '-'");
    }
  }

  private void print(Sweeper.Result result) {
    List<FabricPort> ports = result.reading().ports();
    long switches = nodes(ports, true);
    long adapters = nodes(ports, false);
    SweepRow row = result.row();
    if (json) {
      Map<String, @Nullable Object> fields = new LinkedHashMap<>();
      fields.put("id", row.id());
      fields.put("time", row.time().truncatedTo(java.time.temporal.ChronoUnit.SECONDS).toString());
      fields.put("name", row.name());
      fields.put("load", row.load());
      fields.put("partial", row.partial());
      fields.put("switches", switches);
      fields.put("adapters", adapters);
      fields.put("ports", ports.size());
      fields.put("cleared_ports", result.cleared());
      fields.put("problems", result.reading().problems());
      invocation.printJson(fields);
    } else {
      invocation
          .out()
          .println(
              (row.partial() ? "Stored partial sweep " : "Stored sweep ")
                  + row.id()
                  + (name == null ? "" : " as " + name)
                  + ": "
                  + switches
                  + (switches == 1 ? " switch, " : " switches, ")
                  + Words.count(adapters, "adapter")
                  + ", "
                  + Words.count(ports.size(), "port")
                  + (reset || result.cleared() > 0
                      ? "; cleared errors and wait on " + Words.count(result.cleared(), "port")
                      : "")
                  + ".");
    }
    invocation.out().flush();
  }

  private static long nodes(List<FabricPort> ports, boolean switches) {
    return ports.stream()
        .filter(port -> port.onSwitch() == switches)
        .map(port -> port.end().node())
        .distinct()
        .count();
  }
}
