package io.bhealth.cli;

import io.bhealth.config.ConfigException;
import io.bhealth.model.HostIdentity;
import io.bhealth.model.NaturalOrder;
import io.bhealth.model.Words;
import io.bhealth.report.HostRanges;
import io.bhealth.store.HostRow;
import io.bhealth.store.Store;
import io.bhealth.store.Tables;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "forget",
    description =
        "Take hosts that have left off the lists, until they report again. Their jobs' reports stay.")
final class ForgetCommand extends Subcommand {
  @Parameters(
      arity = "1..*",
      paramLabel = "HOSTS",
      description = "Names, 'rack4-*', 'gpu[001-016]' or LSF's host groups.")
  List<String> patterns = List.of();

  @Option(names = "--json", description = "Print JSON.")
  boolean json;

  @Override
  public Integer call() throws ConfigException {

    List<String> hosts;
    try (Store store = Store.open(invocation.config().store())) {
      hosts = store.read(this::chosen);
      store.update(tables -> forget(tables, hosts));
    }
    if (json) {
      invocation.printJson(Map.of("forgotten", hosts));
    } else {
      invocation
          .out()
          .println(
              "Forgot "
                  + Words.count(hosts.size(), "host")
                  + ": "
                  + HostRanges.of(hosts)
                  + ". One that reports again is taken up again.");
    }
    return 0;
  }

  private List<String> chosen(Tables tables) {
    Set<String> hosts = new TreeSet<>(NaturalOrder::compare);
    for (String pattern : patterns) {
      List<String> matching = HostChoice.hosts(invocation, tables, pattern);
      if (matching.isEmpty()) {
        throw new CommandFailure(
            "no known host matches '" + pattern + "'; `bhealth hosts` lists them");
      }
      hosts.addAll(matching);
    }
    return List.copyOf(hosts);
  }

  /** All or none. */
  private void forget(Tables tables, List<String> hosts) {
    List<String> closed =
        tables.hosts().findAll(hosts).stream()
            .filter(host -> host.standing().closure().takesRoom() && host.lsfStatus() != null)
            .map(HostRow::name)
            .toList();
    if (!closed.isEmpty()) {
      throw new CommandFailure(
          "no host was forgotten, since bhealth keeps these closed: "
              + HostRanges.of(closed)
              + ". Open them or remove them from LSF first");
    }
    Map<String, HostIdentity> known = tables.identities().all();
    for (String host : hosts) {
      tables
          .identities()
          .put(
              known
                  .getOrDefault(host, HostIdentity.of(host, invocation.clock().instant()))
                  .with(HostIdentity.Presence.FORGOTTEN));
    }
  }
}
