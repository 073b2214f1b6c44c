package io.bhealth.poller;

import static java.util.Objects.requireNonNull;

import io.bhealth.model.Finding;
import io.bhealth.model.Symptom;
import io.bhealth.model.Words;
import io.bhealth.model.fabric.SwitchPort;
import io.bhealth.store.LinkAlerts;
import io.bhealth.store.NotifiedKeys.Kind;
import io.bhealth.store.NotifiedKeys.Raised;
import io.bhealth.store.NotifiedKeys.Subject;
import io.bhealth.store.Tables;
import java.time.Instant;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Announces each sweep's new bad links between switches, and when all of them have cleared. */
record LinkNews(Tables tables, Bulletin bulletin) {
  private static final Logger LOG = LoggerFactory.getLogger(LinkNews.class);

  void announce() {
    List<LinkAlerts.Alert> alerts = tables.linkAlerts().waiting();
    if (!alerts.isEmpty()) {
      // The end of a link's last fault comes before the news of its next.
      review();
    }
    for (LinkAlerts.Alert alert : alerts) {
      for (Finding finding : alert.findings()) {
        LOG.warn("bad link {}", Words.printable(finding.place() + ": " + finding.message()));
      }
      Finding worst = alert.findings().get(0);
      SwitchPort port = requireNonNull(worst.cable()).switchPort();
      Symptom.Switch at = new Symptom.Switch(port.guid(), port.name());
      int others = alert.findings().size() - 1;
      String more = others == 0 ? "" : " and " + others + " more";
      bulletin.raise(
          bulletin.key("bad-link", alert.time()),
          new Subject(
              Kind.LINKS,
              false,
              List.of(alert.time().toEpochMilli()),
              worst.place() + more,
              Announcement.pageOf(at, "/fabric"),
              null,
              List.of(),
              at),
          Announcement.ofLinks(alert, at, worst.place() + ": " + worst.summary() + more));
      tables.linkAlerts().remove(alert);
    }
  }

  void review() {
    for (Raised key : bulletin.unresolved(Kind.LINKS)) {
      if (!tables.linkAlerts().goesOn(Instant.ofEpochMilli(key.subject().sources().get(0)))) {
        bulletin.resolve(
            key,
            key.subject().title() + ": the fault has been off the list of bad links for an hour");
      }
    }
  }
}
