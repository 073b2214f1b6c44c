package io.bhealth.cli;

import static java.util.Objects.requireNonNull;

import io.bhealth.config.Config;
import io.bhealth.config.ConfigException;
import io.bhealth.config.Times;
import io.bhealth.model.Exemption;
import io.bhealth.model.HostGlob;
import io.bhealth.model.Words;
import io.bhealth.model.json.Json;
import io.bhealth.report.ExemptionChanges;
import io.bhealth.report.HostRanges;
import io.bhealth.report.KnownHosts;
import io.bhealth.report.SwitchHosts;
import io.bhealth.report.json.HostJson;
import io.bhealth.report.text.ListText;
import io.bhealth.store.Store;
import io.bhealth.store.Tables;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "exempt",
    description = "Keep bhealth from closing some hosts, or refusing jobs there, for a while.",
    customSynopsis = {
      "bhealth exempt HOSTS|--switch NAME [--from WHEN] --for DURATION|--until WHEN",
      "                      --reason TEXT [--json]",
      "       bhealth exempt HOSTS|--switch NAME --end [--json]",
      "       bhealth exempt --list [--json]"
    })
final class ExemptCommand extends Subcommand {

  @Parameters(
      arity = "0..1",
      paramLabel = "HOSTS",
      description = "Names, patterns such as 'rack4-*' or 'gpu[001-016]', or LSF's host groups.")
  @Nullable String pattern;

  @Option(
      names = "--switch",
      paramLabel = "NAME",
      description = "The hosts that sweeps have seen on this switch.")
  @Nullable String switchName;

  @Option(
      names = {"--from", "--start"},
      paramLabel = "WHEN",
      description =
          "Begin then: a local time (22:00, 'tomorrow 08:00', '2026-01-31 09:00'), or so long from now. Default: now.")
  @Nullable String from;

  @Option(names = "--for", paramLabel = "DURATION", description = "How long, such as 8h or 2d.")
  @Nullable Duration length;

  @Option(names = "--until", paramLabel = "WHEN", description = "End then, in place of --for.")
  @Nullable String until;

  @Option(names = "--reason", paramLabel = "TEXT", description = "Why, for whoever looks next.")
  @Nullable String reason;

  @Option(names = "--end", description = "End or call off those made with this HOSTS or switch.")
  boolean end;

  @Option(names = "--list", description = "List the exemptions in force, and those to come.")
  boolean list;

  @Option(names = "--json", description = "Print JSON.")
  boolean json;

  @Override
  public Integer call() throws ConfigException {
    Instant now = invocation.clock().instant();
    boolean terms = length != null || reason != null || from != null || until != null;
    String named = pattern != null ? pattern : switchName;
    boolean once = pattern == null || switchName == null;
    if (list && named == null && !end && !terms) {
      list(now);
    } else if (end && named != null && once && !list && !terms) {
      end(named.strip(), now);
    } else if (named != null
        && once
        && (length == null) != (until == null)
        && reason != null
        && !list
        && !end) {
      add(named.strip(), terms(reason, now));
    } else {
      throw CommandFailure.usage(
          "write `exempt HOSTS --for 8h --reason TEXT`, `exempt HOSTS --end` or `exempt --list`;"
              + " --switch NAME may replace HOSTS, and --until WHEN --for");
    }
    return 0;
  }

  /** The exemption, for no host yet. */
  private Exemption terms(String why, Instant now) {
    Clock clock = invocation.clock();
    String first = from;
    String last = until;
    Instant start =
        first == null
            ? now
            : SinceOption.of("--from", () -> Times.parse(first, clock, Times.Direction.FORWARD));
    Instant stop =
        last != null
            ? SinceOption.of(
                "--until", () -> Times.parseEnd(last, first, clock, Times.Direction.FORWARD))
            : start.plus(requireNonNull(length));
    if (stop.isBefore(start.plusSeconds(1))) {
      throw CommandFailure.usage(
          until == null
              ? "--for must be a second or more"
              : "--until must be after " + invocation.style().time(start));
    }
    if (!stop.isAfter(now)) {
      throw CommandFailure.usage(
          "that ended at " + invocation.style().time(stop) + ", and the past cannot be exempted");
    }
    Signed signed = Signed.of("--reason", why);
    return new Exemption(
        HostGlob.of(""), start.isAfter(now) ? start : now, stop, signed.text(), signed.author());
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

  private void end(String named, Instant now) throws ConfigException {
    HostGlob typed = pattern == null ? null : HostChoice.glob(pattern);
    List<Exemption> ended = new ArrayList<>();
    try (Store store = Store.open(invocation.config().store())) {
      store.update(
          tables -> {
            ExemptionChanges changes = new ExemptionChanges(tables);
            ended.addAll(changes.endOfSwitch(named, now));
            ended.addAll(typed == null ? List.of() : changes.end(typed, now));
          });
    }
    if (ended.isEmpty()) {
      throw new CommandFailure(
          "no exemption in force has the "
              + (typed == null ? "switch '" : "pattern '")
              + named
              + "'; `bhealth exempt --list` shows them");
    }
    if (json) {
      invocation.printJson(Json.list(ended, HostJson::write));
    } else {
      invocation
          .out()
          .println(
              Words.printable(
                  "Ended " + Words.count(ended.size(), "exemption") + " of " + named + "."));
    }
  }

  private void add(String named, Exemption terms) throws ConfigException {
    HostGlob typed = pattern == null ? null : HostChoice.glob(pattern);
    Config config = invocation.config();
    ExemptionChanges.Added added;
    try (Store store = Store.openOrCreate(config.store())) {
      Exemption asked = store.read(tables -> aimed(tables, config, named, typed, terms));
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
                      + (exemption.switchName() == null ? "" : " on " + exemption.switchName())
                      + (from == null ? "" : " from " + invocation.style().time(exemption.from()))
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
    List<String> strays =
        added.hosts().stream().filter(exemption.hosts()::matchesOnlyAsCharacters).toList();
    if (!strays.isEmpty()) {
      invocation.message(
          "that takes in "
              + HostRanges.of(strays)
              + ", since [ ] is also a set of characters; to leave"
              + " them out, take it back with --end and list the names");
    }
  }

  /** A word that is neither a host nor a host group may be a switch. */
  private Exemption aimed(
      Tables tables, Config config, String named, @Nullable HostGlob typed, Exemption terms) {
    HostGlob hosts = typed == null ? null : HostChoice.widened(invocation, tables, typed);
    boolean mayBeSwitch =
        hosts == null
            || (hosts.words().equals(List.of(named))
                && KnownHosts.matching(tables, hosts).isEmpty());
    Optional<List<String>> plugged =
        mayBeSwitch ? SwitchHosts.of(tables, named, config.links()) : Optional.empty();
    if (plugged.isEmpty()) {
      if (hosts == null) {
        throw new CommandFailure(
            "the last sweeps have no switch '"
                + named
                + "'; `bhealth sweep` takes one, and `bhealth sweep show` lists them");
      }
      return terms.with(hosts, terms.until());
    }
    if (plugged.get().isEmpty()) {
      throw new CommandFailure("the last sweeps show no known host on " + named);
    }
    return new Exemption(
        HostGlob.of(HostRanges.of(plugged.get())),
        terms.from(),
        terms.until(),
        terms.reason(),
        terms.author(),
        named);
  }
}
