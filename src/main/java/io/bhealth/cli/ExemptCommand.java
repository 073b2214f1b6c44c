package io.bhealth.cli;

import io.bhealth.config.ConfigException;
import io.bhealth.model.Exemption;
import io.bhealth.model.HostGlob;
import io.bhealth.model.Words;
import io.bhealth.model.json.Json;
import io.bhealth.report.ExemptionChanges;
import io.bhealth.report.json.HostJson;
import io.bhealth.report.text.ListText;
import io.bhealth.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "exempt",
    description = "Keep bhealth from closing some hosts, or refusing jobs there, for a while.",
    customSynopsis = {
      "bhealth exempt GLOB --for DURATION --reason TEXT [--json]",
      "       bhealth exempt GLOB --end [--json]",
      "       bhealth exempt --list [--json]"
    })
final class ExemptCommand extends Subcommand {
  private static final int LONGEST_REASON = 500;

  @Parameters(
      arity = "0..1",
      paramLabel = "GLOB",
      description = "A host, or a pattern such as 'rack4-*'.")
  @Nullable String pattern;

  @Option(names = "--for", paramLabel = "DURATION", description = "How long, such as 8h or 2d.")
  @Nullable Duration length;

  @Option(names = "--reason", paramLabel = "TEXT", description = "Why, for whoever looks next.")
  @Nullable String reason;

  @Option(names = "--end", description = "End the exemptions that were made with this GLOB.")
  boolean end;

  @Option(names = "--list", description = "List the exemptions in force.")
  boolean list;

  @Option(names = "--json", description = "Print JSON.")
  boolean json;

  @Override
  public Integer call() throws ConfigException {
    Instant now = invocation.clock().instant();
    boolean terms = length != null || reason != null;
    if (list && pattern == null && !end && !terms) {
      list(now);
    } else if (end && pattern != null && !list && !terms) {
      end(HostChoice.glob(pattern), now);
    } else if (pattern != null && length != null && reason != null && !list && !end) {
      if (length.compareTo(Duration.ofSeconds(1)) < 0) {
        throw CommandFailure.usage("--for must be a second or more");
      }
      if (reason.isBlank() || reason.length() > LONGEST_REASON) {
        throw CommandFailure.usage("--reason must have 1 to " + LONGEST_REASON + " characters");
      }
      add(
          new Exemption(
              HostChoice.glob(pattern),
              now,
              now.plus(length),
              reason,
              System.getProperty("user.name", "?")));
    } else {
      throw CommandFailure.usage(
          "write `exempt GLOB --for 8h --reason TEXT`, `exempt GLOB --end` or `exempt --list`");
    }
    return 0;
  }

  private void list(Instant now) throws ConfigException {
    List<Exemption> exemptions = invocation.read(tables -> tables.exemptions().inForce(now));
    if (json) {
      invocation.printJson(Json.list(exemptions, HostJson::write));
    } else if (exemptions.isEmpty()) {
      invocation.message("no exemption is in force");
    } else {
      invocation.out().print(ListText.exemptions(exemptions, invocation.style()));
    }
  }

  private void end(HostGlob typed, Instant now) throws ConfigException {
    List<Exemption> ended;
    try (Store store = Store.open(invocation.config().store())) {
      ended = store.write(tables -> new ExemptionChanges(tables).end(typed, now));
    }
    if (ended.isEmpty()) {
      throw new CommandFailure(
          "no exemption in force has the pattern '"
              + typed
              + "'; `bhealth exempt --list` shows them");
    }
    if (json) {
      invocation.printJson(Json.list(ended, HostJson::write));
    } else {
      invocation
          .out()
          .println("Ended " + Words.count(ended.size(), "exemption") + " of " + typed + ".");
    }
  }

  private void add(Exemption asked) throws ConfigException {
    String location = invocation.config().store();
    ExemptionChanges.Added added;
    try (Store store = Store.openOrCreate(location)) {
      added = store.write(tables -> new ExemptionChanges(tables).add(asked));
    }
    Exemption exemption = added.exemption();
    if (json) {
      Map<String, Object> result = HostJson.write(exemption);
      result.put("matching_hosts", added.hosts());
      invocation.printJson(result);
    } else {
      invocation
          .out()
          .println(
              Words.printable(
                  "Exempted "
                      + exemption.hosts()
                      + " until "
                      + invocation.style().time(exemption.until())
                      + "; it matches "
                      + Words.count(added.hosts().size(), "known host")
                      + "."));
    }
    invocation.out().flush();
    if (added.hosts().isEmpty()) {
      invocation.message(
          "no known host matches '"
              + exemption.hosts()
              + "' yet; if that is a slip, take it back with --end");
    }
  }
}
