package io.bhealth.poller;

import io.bhealth.closing.Coincidence;
import io.bhealth.config.Config;
import io.bhealth.evaluator.IncidentSummary;
import io.bhealth.model.Symptom;
import io.bhealth.model.Urgency;
import io.bhealth.store.Incidents;
import io.bhealth.store.NotifiedKeys;
import io.bhealth.store.NotifiedKeys.Kind;
import io.bhealth.store.NotifiedKeys.Raised;
import io.bhealth.store.NotifiedKeys.Subject;
import io.bhealth.store.Tables;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;

/** Announces each incident, its end, and its return if it begins again after that. */
final class IncidentNews {
  /** By then the hosts that are back have been opened, and the rest are faults of their own. */
  private static final Duration QUIET = Duration.ofMinutes(3);

  private final Tables tables;
  private final NotifiedKeys keys;
  private final Config config;
  private final Bulletin bulletin;
  private final Pace pace;
  private final Instant now;

  IncidentNews(Tables tables, Config config, Bulletin bulletin, Pace pace, Instant now) {
    this.tables = tables;
    this.keys = new NotifiedKeys(tables);
    this.config = config;
    this.bulletin = bulletin;
    this.pace = pace;
    this.now = now;
  }

  void announce() {
    Set<Urgency> resting = pace.resting(Kind.INCIDENTS);
    List<Incidents.Untold> untold =
        tables.incidents().untold().stream()
            .filter(
                one -> resting.isEmpty() || !resting.contains(severityOf(read(List.of(one.id())))))
            .toList();
    if (untold.isEmpty()) {
      return;
    }
    if (!pace.isFlood(Kind.INCIDENTS, untold.size())) {
      untold.stream()
          .filter(one -> pace.hasSettled(one.found(), one.grew()))
          .forEach(one -> send(List.of(one.id())));
    } else if (untold.stream().allMatch(one -> pace.hasWaited(Pace.LULL, one.grew()))
        || pace.hasWaited(Pace.LONGEST_WAIT, untold.get(0).found())) {
      send(untold.stream().map(Incidents.Untold::id).toList());
    }
  }

  void review() {
    for (Raised key : keys.resolvedSince(Kind.INCIDENTS, now.minus(Coincidence.MEMORY))) {
      if (keys.hasGrown(key)) {
        List<IncidentSummary> incidents = read(key.subject().sources());
        if (!areOver(incidents, QUIET)) {
          raiseAgain(key, incidents);
        }
      }
    }
    for (Raised key : bulletin.unresolved(Kind.INCIDENTS)) {
      List<IncidentSummary> incidents = read(key.subject().sources());
      // One that has come back once is over only when it cannot come back again.
      if (areOver(incidents, key.times() > 1 ? Coincidence.SAME_INCIDENT : QUIET)) {
        bulletin.resolve(
            key, "End of " + key.subject().title() + Announcement.recap(tables, incidents));
      } else if (severityOf(incidents).compareTo(key.severity()) < 0) {
        raiseAgain(key, incidents);
      }
    }
  }

  private void raiseAgain(Raised key, List<IncidentSummary> incidents) {
    bulletin.raise(key.name(), key.subject(), Announcement.ofIncidents(tables, incidents, config));
  }

  private void send(List<Long> ids) {
    List<IncidentSummary> incidents = read(ids);
    if (!incidents.isEmpty()) {
      Symptom.Switch at = Announcement.onlySwitchOf(incidents);
      bulletin.raise(
          bulletin.key("incident", ids.get(0)),
          new Subject(
              Kind.INCIDENTS,
              ids.size() > 1,
              ids,
              Announcement.titleOf(incidents),
              Announcement.pageOf(at, "/incidents"),
              null,
              Announcement.hostsIn(incidents),
              at),
          Announcement.ofIncidents(tables, incidents, config));
    }
    ids.forEach(tables.incidents()::markAnnounced);
  }

  private List<IncidentSummary> read(List<Long> ids) {
    return ids.stream().flatMap(id -> IncidentSummary.read(tables, id).stream()).toList();
  }

  private boolean areOver(List<IncidentSummary> incidents, Duration quiet) {
    return incidents.stream()
        .allMatch(incident -> incident.end() != null && !incident.end().plus(quiet).isAfter(now));
  }

  private Urgency severityOf(List<IncidentSummary> incidents) {
    return Announcement.severityOfIncidents(tables, incidents, config);
  }
}
