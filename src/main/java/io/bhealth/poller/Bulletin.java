package io.bhealth.poller;

import io.bhealth.config.Config;
import io.bhealth.config.PagesAddress;
import io.bhealth.model.Destination;
import io.bhealth.model.Notification;
import io.bhealth.store.Facts;
import io.bhealth.store.Notifications;
import io.bhealth.store.NotifiedKeys;
import io.bhealth.store.NotifiedKeys.Kind;
import io.bhealth.store.NotifiedKeys.Raised;
import io.bhealth.store.NotifiedKeys.Subject;
import io.bhealth.store.Tables;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Queues one transaction's notifications for every destination, and keeps track of their keys. */
final class Bulletin {
  private final NotifiedKeys keys;
  private final Notifications queues;
  private final List<Destination> destinations;
  private final Optional<String> pages;
  private final String cluster;
  private final Instant now;

  Bulletin(Tables tables, Config config, List<Destination> destinations, Instant now) {
    this.keys = new NotifiedKeys(tables);
    this.queues = new Notifications(tables);
    this.destinations = destinations;
    this.pages = PagesAddress.of(config.web());
    this.cluster = tables.facts().find(Facts.Fact.CLUSTER).orElse("bhealth");
    this.now = now;
  }

  /** With the cluster's name, since two clusters may share a receiver. */
  String key(String kind, Object name) {
    return cluster + "/" + kind + "/" + name;
  }

  List<Raised> unresolved(Kind kind) {
    return keys.unresolved().stream().filter(key -> key.subject().kind() == kind).toList();
  }

  void raise(String key, Subject subject, Announcement news) {
    keys.raise(key, subject, news.severity(), now);
    queue(key, subject, news, false);
  }

  /** News of a problem that goes on. */
  void update(Raised key, Announcement news) {
    queue(key.name(), key.subject(), news, false);
  }

  void resolve(String key, Subject subject, Announcement news) {
    keys.resolve(key, now);
    queue(key, subject, news, true);
  }

  /** For an end that no decision marks. */
  void resolve(Raised key, String summary) {
    resolve(key.name(), key.subject(), Announcement.ofEnd(key.subject(), summary, now));
  }

  /** For the end of what was never raised. It counts towards the {@link Pace} all the same. */
  void resolveUnraised(String key, Subject subject, Announcement news) {
    keys.raise(key, subject, news.severity(), now);
    resolve(key, subject, news);
  }

  private void queue(String key, Subject subject, Announcement news, boolean resolves) {
    String link = pages.map(address -> address + subject.page()).orElse(null);
    Notification notification =
        new Notification(news.summary(), news.severity(), link, key, resolves, news.facts());
    destinations.stream()
        .filter(notification::isFor)
        .forEach(destination -> queues.add(destination, key, notification.json(), now));
  }
}
