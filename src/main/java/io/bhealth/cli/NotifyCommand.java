package io.bhealth.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bhealth.config.Config;
import io.bhealth.config.ConfigException;
import io.bhealth.config.PagesAddress;
import io.bhealth.model.Destination;
import io.bhealth.model.Labels;
import io.bhealth.model.Notification;
import io.bhealth.model.Urgency;
import io.bhealth.model.Words;
import io.bhealth.model.json.Json;
import io.bhealth.notify.Notifier;
import io.bhealth.notify.Reply;
import io.bhealth.report.text.Style;
import io.bhealth.store.HeldNews;
import io.bhealth.store.Notifications;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "notify",
    description = "Show what waits to be delivered, or send a test to each destination.")
final class NotifyCommand extends Subcommand {
  @Option(
      names = "--test",
      description = "Send a notification to each destination now: exit 1 if any fails.")
  boolean test;

  @Option(names = "--resolve", description = "With --test: send the test's resolution instead.")
  boolean resolve;

  @Option(names = "--json", description = "Print JSON.")
  boolean json;

  @Override
  public Integer call() throws ConfigException {
    if (resolve && !test) {
      throw CommandFailure.usage("--resolve goes with --test");
    }
    Config config = invocation.config();
    List<Destination> destinations = config.notifications().destinations();
    if (destinations.isEmpty()) {
      throw new CommandFailure(
          "nobody is notified: set one of "
              + Stream.of(Destination.values())
                  .map(Destination::key)
                  .collect(Collectors.joining(", "))
              + " in "
              + invocation.configPath());
    }
    if (test) {
      return sendTest(config, destinations) ? 0 : 1;
    }
    List<Notifications.Queue> queues =
        invocation.read(tables -> new Notifications(tables).queues(destinations));
    HeldNews.Backlog held = invocation.read(tables -> new HeldNews(tables).backlog());
    if (json) {
      invocation.printJson(Json.list(queues, queue -> jsonOf(queue, held)));
    } else {
      queues.forEach(this::print);
      print(held);
    }
    return 0;
  }

  /** It goes straight out, so it needs neither the store nor a running poller. */
  private boolean sendTest(Config config, List<Destination> destinations) {
    String summary =
        (resolve ? "End of the test" : "Test")
            + " of bhealth's notifications, by "
            + System.getProperty("user.name", "?");
    Notification notification =
        new Notification(
            summary,
            // As for a closure, so that it pages whom that would.
            resolve ? Urgency.INFO : Urgency.ERROR,
            PagesAddress.of(config.web()).map(address -> address + "/").orElse(null),
            "bhealth/test",
            resolve,
            Notification.facts(invocation.clock().instant(), "test", summary));
    String body = new String(Json.write(notification.json()), UTF_8);
    Notifier notifier = new Notifier(config.notifications(), invocation.runner());
    Map<Destination, Reply> replies = new EnumMap<>(Destination.class);
    for (Destination destination : destinations) {
      Reply reply = notifier.send(destination, body);
      replies.put(destination, reply);
      if (!json) {
        print(destination, (reply.delivered() ? "delivered  " : "FAILED     ") + reply.said());
      }
    }
    if (json) {
      invocation.printJson(Json.list(replies.entrySet(), NotifyCommand::jsonOf));
    }
    Reply page = replies.get(Destination.PAGERDUTY);
    if (!resolve && page != null && page.delivered()) {
      invocation.message("`bhealth notify --test --resolve` ends the alert in PagerDuty");
    }
    return replies.values().stream().allMatch(Reply::delivered);
  }

  private void print(Notifications.Queue queue) {
    Style style = invocation.style();
    print(
        queue.destination(),
        "%d waiting%s, %d delivered, %d dropped"
            .formatted(
                queue.waiting(),
                queue.since() == null ? "" : " since " + style.time(queue.since()),
                queue.delivered(),
                queue.dropped()));
    Notifications.Failure failure = queue.lastFailure();
    if (failure != null) {
      invocation
          .out()
          .printf(
              "%11slast failure, %s: %s%n",
              "", style.time(failure.time()), Words.printable(failure.problem()));
    }
  }

  private void print(HeldNews.Backlog held) {
    if (held.since() != null) {
      invocation
          .out()
          .printf(
              "%nHeld back for others of the same cause: %d, since %s. A running poller sends them within about 5 min.%n",
              held.count(), invocation.style().time(held.since()));
    }
  }

  private void print(Destination destination, String text) {
    invocation.out().printf("%-11s%s%n", Labels.of(destination), text);
    invocation.out().flush();
  }

  private static Map<String, Object> jsonOf(Map.Entry<Destination, Reply> reply) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("destination", Labels.of(reply.getKey()));
    json.put("delivered", reply.getValue().delivered());
    json.put("answer", reply.getValue().said());
    return json;
  }

  private static Map<String, @Nullable Object> jsonOf(
      Notifications.Queue queue, HeldNews.Backlog held) {
    Notifications.Failure failure = queue.lastFailure();
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("destination", Labels.of(queue.destination()));
    json.put("waiting", queue.waiting());
    json.put("since", queue.since() == null ? null : seconds(queue.since()));
    json.put("held_back", held.count());
    json.put("delivered", queue.delivered());
    json.put("failures", queue.failed());
    json.put("dropped", queue.dropped());
    json.put("last_failure", failure == null ? null : failure.problem());
    json.put("last_failure_time", failure == null ? null : seconds(failure.time()));
    return json;
  }

  private static String seconds(Instant time) {
    return time.truncatedTo(ChronoUnit.SECONDS).toString();
  }
}
