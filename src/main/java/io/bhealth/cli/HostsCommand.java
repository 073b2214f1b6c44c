package io.bhealth.cli;

import io.bhealth.config.Config;
import io.bhealth.config.ConfigException;
import io.bhealth.config.DeadRules;
import io.bhealth.config.Judges;
import io.bhealth.judge.HostJudge;
import io.bhealth.model.HostGlob;
import io.bhealth.report.HostQuery;
import io.bhealth.report.HostSummary;
import io.bhealth.report.csv.Csv;
import io.bhealth.report.json.HostJson;
import io.bhealth.report.text.ListText;
import io.bhealth.store.Tables;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "hosts", description = "List hosts, those that need attention first.")
final class HostsCommand extends Subcommand {
  private record Answer(List<HostSummary> hosts, List<String> caveats, boolean allKnown) {}

  @Parameters(
      paramLabel = "HOSTS",
      description = "Only these: names, 'gpu*', 'gpu[001-016]' or LSF's host groups.")
  List<String> named = List.of();

  @Option(names = "--closed", description = "Only those that bhealth or anyone else has closed.")
  boolean closed;

  @Option(names = "--host", paramLabel = "HOSTS", description = "The same as naming them.")
  @Nullable String pattern;

  @Option(
      names = "--retired",
      description = "List those that have retired or were forgotten instead.")
  boolean retired;

  @Mixin ListOptions list = new ListOptions();

  @Override
  public Integer call() throws ConfigException, IOException {
    int limit = list.checkedLimit();
    Instant now = invocation.clock().instant();
    String typed =
        String.join(",", Stream.concat(Stream.ofNullable(pattern), named.stream()).toList());
    HostGlob glob = pattern == null && named.isEmpty() ? null : HostChoice.glob(typed);
    Config policy = invocation.policy();
    HostJudge judge = Judges.ofHosts(policy);
    Answer answer =
        invocation.read(
            tables -> {
              DeadRules.in(policy, tables.hosts().names()).forEach(invocation::message);
              boolean known =
                  named.stream()
                      .filter(word -> "".equals(HostChoice.filter(invocation, tables, word)))
                      .toList()
                      .isEmpty();
              HostQuery query = new HostQuery(tables, judge, now);
              Predicate<String> wanted = wanted(tables, glob);
              return new Answer(
                  retired ? query.retired(wanted) : query.list(wanted), query.caveats(), known);
            });
    List<HostSummary> hosts =
        answer.hosts().stream()
            .filter(host -> !closed || host.standing().closedBy() != null)
            .toList();
    list.print(
        invocation,
        hosts,
        list.csv ? HostJson::row : HostJson::write,
        Csv.HOSTS,
        shown ->
            ListText.hosts(shown, now, invocation.style()) + "\n" + ListText.tally(hosts) + "\n");
    for (String caveat : answer.caveats()) {
      if (list.isTable()) {
        invocation.out().println("Note: " + caveat);
      } else {
        invocation.message(caveat);
      }
    }
    invocation.out().flush();
    if (hosts.size() > limit) {
      list.reportCut(invocation, limit + " of " + hosts.size() + " hosts");
    }
    return answer.allKnown() ? 0 : 1;
  }

  private Predicate<String> wanted(Tables tables, @Nullable HostGlob glob) {
    return glob == null ? name -> true : HostChoice.widened(invocation, tables, glob)::matches;
  }
}
