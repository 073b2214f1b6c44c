package io.bhealth.poller;

import io.bhealth.closing.Incident;
import io.bhealth.model.Decision;
import io.bhealth.model.Words;
import io.bhealth.model.fabric.SwitchPort;
import io.bhealth.model.json.DecisionJson;
import io.bhealth.notify.Notifier;
import io.bhealth.store.Cables;
import io.bhealth.store.Decisions;
import io.bhealth.store.LinkAlerts;
import io.bhealth.store.Store;
import io.bhealth.store.Tables;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives each incident, and each new fault of a link between switches, to {@code notify.command}
 * once.
 */
final class Announcer {
  private static final Logger LOG = LoggerFactory.getLogger(Announcer.class);

  private final Store store;
  private final Supplier<Notifier> notifier;

  Announcer(Store store, Supplier<Notifier> notifier) {
    this.store = store;
    this.notifier = notifier;
  }

  /** Announces the incidents that pass the test. The others wait for more of their hosts. */
  void announce(Predicate<Incident> isDue) {
    List<Decisions.Stored> waiting = store.read(tables -> tables.decisions().unannounced());
    List<Decision> decisions = waiting.stream().map(Decisions.Stored::decision).toList();
    for (Incident incident :
        store.read(tables -> Incident.among(decisions, decision -> switchesOf(tables, decision)))) {
      if (isDue.test(incident)) {
        SwitchPort behind = incident.behind();
        if (behind != null && incident.hosts().size() > 1) {
          send(AnnouncementJson.write(incident, behind));
        } else {
          incident.decisions().forEach(decision -> send(DecisionJson.write(decision)));
        }
        store.update(
            tables ->
                waiting.stream()
                    .filter(stored -> incident.decisions().contains(stored.decision()))
                    .forEach(stored -> tables.decisions().markAnnounced(stored.key())));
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
