package io.bhealth.cli;

import io.bhealth.config.ConfigException;
import io.bhealth.model.HostIdentity;
import io.bhealth.model.Words;
import io.bhealth.report.HostRanges;
import io.bhealth.store.HostRow;
import io.bhealth.store.Store;
import io.bhealth.store.Tables;
import java.util.List;
import java.util.Map;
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
      hosts = store.read(tables -> HostChoice.each(invocation, tables, patterns));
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
