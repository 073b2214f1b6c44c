package io.bhealth.cli;

import io.bhealth.closing.Closure;
import io.bhealth.config.ConfigException;
import io.bhealth.config.Judges;
import io.bhealth.evaluator.PollerStatus;
import io.bhealth.host.Deadline;
import io.bhealth.judge.HostJudge;
import io.bhealth.model.Finding;
import io.bhealth.model.Labels;
import io.bhealth.model.NaturalOrder;
import io.bhealth.model.OpenRequest;
import io.bhealth.model.Words;
import io.bhealth.model.json.Json;
import io.bhealth.report.HostQuery;
import io.bhealth.report.HostRanges;
import io.bhealth.report.HostStanding;
import io.bhealth.report.HostSummary;
import io.bhealth.store.OpenRequests;
import io.bhealth.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "open",
    description =
        "Have the poller open hosts that bhealth has closed, and put the reason on record.",
    footer = "%nExit status: 0 if all are open, or await `poll --once`; 1 if not.")
final class OpenCommand extends Subcommand {
  private static final Duration LOOK_AGAIN = Duration.ofMillis(200);

  private enum Result {
    OPENED,
    ALREADY_OPEN,
    WAITING,
    REFUSED
  }

  private record Outcome(Result result, String words) {}

  @Parameters(
      arity = "1..*",
      paramLabel = "HOSTS",
      description = "Names, 'gpu[001-016]' or LSF's host groups.")
  List<String> patterns = List.of();

  @Option(
      names = "--reason",
      required = true,
      paramLabel = "TEXT",
      description = "Why, for whoever looks next.")
  String reason = "";

  @Option(
      names = "--wait",
      paramLabel = "DURATION",
      description = "How long to wait for the poller's answer (default: 60s).")
  Duration patience = Duration.ofMinutes(1);

  @Option(names = "--json", description = "Print JSON.")
  boolean json;

  @Override
  public Integer call() throws ConfigException, InterruptedException {
    Signed signed = Signed.of("--reason", reason);
    HostJudge judge = Judges.ofHosts(invocation.policy());
    Instant now = invocation.clock().instant();
    Map<String, Outcome> outcomes = new TreeMap<>(NaturalOrder::compare);
    PollerStatus.Life poller;
    try (Store store = Store.open(invocation.config().store())) {
      Set<String> hosts =
          Set.copyOf(store.read(tables -> HostChoice.each(invocation, tables, patterns)));
      poller =
          PollerStatus.readFrom(store)
              .map(status -> status.life(now))
              .orElse(PollerStatus.Life.STOPPED);
      // In one transaction, so that a request is for the closure that was seen.
      List<HostSummary> found =
          store.write(
              tables -> {
                List<HostSummary> all = new HostQuery(tables, judge, now).list(hosts::contains);
                all.stream()
                    .filter(OpenCommand::isOurs)
                    .forEach(
                        host ->
                            new OpenRequests(tables)
                                .add(
                                    new OpenRequest(
                                        host.name(), now, signed.author(), signed.text())));
                return all;
              });
      List<String> asked =
          found.stream().filter(OpenCommand::isOurs).map(HostSummary::name).toList();
      Map<String, String> answers =
          await(store, asked, poller == PollerStatus.Life.RUNNING ? patience : Duration.ZERO);
      hosts.forEach(
          host ->
              outcomes.put(
                  host, new Outcome(Result.REFUSED, "not opened: it has left the cluster")));
      found.forEach(
          host -> outcomes.put(host.name(), outcome(host, answers.get(host.name()), poller)));
    }
    print(outcomes);
    return outcomes.values().stream()
            .anyMatch(
                one ->
                    one.result == Result.REFUSED
                        || (one.result == Result.WAITING && poller != PollerStatus.Life.ONCE))
        ? 1
        : 0;
  }

  private static boolean isOurs(HostSummary host) {
    return "bhealth".equals(host.standing().closedBy());
  }

  private static Map<String, String> await(Store store, List<String> hosts, Duration patience)
      throws InterruptedException {
    Deadline deadline = Deadline.after(patience);
    while (true) {
      Map<String, String> answers = store.read(tables -> new OpenRequests(tables).answers(hosts));
      if (answers.size() == hosts.size() || deadline.left().isZero()) {
        return answers;
      }
      Thread.sleep(LOOK_AGAIN.toMillis());
    }
  }

  private static Outcome outcome(
      HostSummary host, @Nullable String answer, PollerStatus.Life poller) {
    HostStanding standing = host.standing();
    if (standing.closure() == Closure.SOMEONE_ELSES) {
      return new Outcome(
          Result.REFUSED,
          "not opened: someone else has it closed"
              + (standing.comment() == null ? "" : " (\"" + standing.comment() + "\")")
              + ", which only `badmin hopen` undoes");
    } else if (standing.closure() == Closure.NONE) {
      return new Outcome(
          Result.ALREADY_OPEN,
          "bhealth does not have it closed"
              + (standing.isUnavailable() ? ", but LSF shows it " + standing.lsfStatus() : ""));
    } else if (standing.closure() == Closure.CLOSING) {
      return new Outcome(
          Result.REFUSED, "not opened: it is just being closed, so ask again in a moment");
    } else if (answer == null) {
      String why =
          switch (poller) {
            case RUNNING -> "the poller has not answered yet, as when LSF is slow or down";
            case ONCE -> "it waits for the next `poll --once`";
            case STOPPED, SILENT -> "the poller is not running";
          };
      return new Outcome(
          Result.WAITING,
          "not open yet: "
              + why
              + ". The request stands for "
              + Words.duration(OpenRequest.LAPSES));
    } else if (!answer.isEmpty()) {
      return new Outcome(Result.REFUSED, "not opened: " + answer);
    }
    return new Outcome(
        Result.OPENED,
        "opened"
            + host.failures().stream()
                .filter(Finding::isState)
                .limit(1)
                .map(
                    fault ->
                        ", though it still has "
                            + HostSummary.brief(fault)
                            + ": jobs will meet that")
                .collect(Collectors.joining()));
  }

  private void print(Map<String, Outcome> outcomes) {
    if (json) {
      invocation.printJson(
          Json.list(
              outcomes.entrySet(),
              one ->
                  new TreeMap<>(
                      Map.of(
                          "host",
                          one.getKey(),
                          "result",
                          Labels.of(one.getValue().result),
                          "message",
                          one.getValue().words))));
      return;
    }
    Map<String, List<String>> alike = new LinkedHashMap<>();
    outcomes.forEach(
        (host, one) -> alike.computeIfAbsent(one.words, unused -> new ArrayList<>()).add(host));
    alike.forEach(
        (words, hosts) ->
            invocation.out().println(Words.printable(HostRanges.of(hosts) + ": " + words + ".")));
  }
}
