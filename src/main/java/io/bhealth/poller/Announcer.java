package io.bhealth.poller;

import static java.util.Objects.requireNonNull;

import io.bhealth.closing.Incident;
import io.bhealth.evaluator.IncidentSummary;
import io.bhealth.model.Decision;
import io.bhealth.model.Words;
import io.bhealth.model.fabric.SwitchPort;
import io.bhealth.model.json.DecisionJson;
import io.bhealth.notify.Notifier;
import io.bhealth.store.Cables;
import io.bhealth.store.Decisions;
import io.bhealth.store.Incidents;
import io.bhealth.store.LinkAlerts;
import io.bhealth.store.Store;
import io.bhealth.store.Tables;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives each incident, each other decision, and each new fault of a link between switches, to
 * {@code notify.command} once.
 */
final class Announcer {
  private static final Logger LOG = LoggerFactory.getLogger(Announcer.class);

  /** A host's neighbours sample within this of it, and the nearest much sooner. */
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(90);

  private static final Duration LULL = Duration.ofSeconds(10);

  private final Store store;
  private final Supplier<Notifier> notifier;

  Announcer(Store store, Supplier<Notifier> notifier) {
    this.store = store;
    this.notifier = notifier;
  }

  /** If it is {@code patient}, news waits for more of its hosts. */
  void announce(Instant now, boolean patient) {
    List<Decisions.Stored> all = uncovered();
    for (Incidents.Untold untold : store.read(tables -> tables.incidents().untold())) {
      if (!patient
          || hasPassed(LULL, untold.grew(), now)
          || hasPassed(LONGEST_WAIT, untold.found(), now)) {
        store
            .read(tables -> IncidentSummary.read(tables, untold.id()))
            .ifPresent(incident -> send(AnnouncementJson.write(incident)));
        store.update(tables -> tables.incidents().markAnnounced(untold.id()));
      }
    }
    List<String> alone =
        !patient || all.isEmpty()
            ? List.of()
            : store.read(tables -> tables.incidents().hostsAlone(now.minus(LONGEST_WAIT)));
    // These may be the first of an incident.
    List<Decision> decisions =
        all.stream()
            .map(Decisions.Stored::decision)
            .filter(
                decision ->
                    !alone.contains(decision.host())
                        || hasPassed(alone.size() > 1 ? LONGEST_WAIT : LULL, decision.time(), now))
            .toList();
    for (Incident incident :
        store.read(tables -> Incident.among(decisions, decision -> switchesOf(tables, decision)))) {
      if (!patient || incident.isCompleteAt(now)) {
        SwitchPort behind = incident.behind();
        if (behind != null && incident.hosts().size() > 1) {
          send(AnnouncementJson.write(incident, behind));
        } else {
          incident.decisions().forEach(decision -> send(DecisionJson.write(decision)));
        }
        markAnnounced(all, incident.decisions()::contains);
      }
    }
    for (LinkAlerts.Alert alert : store.read(tables -> tables.linkAlerts().waiting())) {
      alert
          .findings()
          .forEach(
              finding ->
                  LOG.warn(
                      "bad link {}", Words.printable(finding.place() + ": " + finding.message())));
      send(AnnouncementJson.write(alert));
      store.update(tables -> tables.linkAlerts().remove(alert));
    }
  }

  /**
   * An incident speaks for its hosts, but whoever was told of a closure by itself is told of the
   * opening.
   */
  private List<Decisions.Stored> uncovered() {
    Map<Boolean, List<Decisions.Stored>> byCover =
        store.read(
            tables ->
                tables.decisions().unannounced().stream()
                    .collect(
                        Collectors.partitioningBy(
                            stored ->
                                stored.decision().incident() != null
                                    && !(stored.decision().action() == Decision.Action.OPEN
                                        && tables.decisions().followsAnnounced(stored)))));
    List<Decisions.Stored> covered = requireNonNull(byCover.get(true));
    if (!covered.isEmpty()) {
      store.update(
          tables -> covered.forEach(stored -> tables.decisions().markCovered(stored.key())));
    }
    return requireNonNull(byCover.get(false));
  }

  private static boolean hasPassed(Duration wait, Instant since, Instant now) {
    return Duration.between(since, now).abs().compareTo(wait) >= 0;
  }

  private void markAnnounced(List<Decisions.Stored> waiting, Predicate<Decision> told) {
    List<Decisions.Stored> done =
        waiting.stream().filter(stored -> told.test(stored.decision())).toList();
    if (!done.isEmpty()) {
      store.update(
          tables -> done.forEach(stored -> tables.decisions().markAnnounced(stored.key())));
    }
  }

  private void send(Map<String, Object> json) {
    notifier.get().send(json).ifPresent(LOG::warn);
  }

  private static List<SwitchPort> switchesOf(Tables tables, Decision decision) {
    return tables.cables().plugsOf(decision.host()).stream()
        .filter(
            plug ->
                plug.port() == null
                    || decision.findings().isEmpty()
                    || decision.findings().stream()
                        .anyMatch(
                            finding ->
                                finding.port() != null
                                    && finding.port().name().equals(plug.port())))
        .map(Cables.Plug::switchPort)
        .toList();
  }
}
