package io.bhealth.poller;

import io.bhealth.config.Config;
import io.bhealth.config.LiveConfig;
import io.bhealth.model.Destination;
import io.bhealth.model.Words;
import io.bhealth.notify.Notifier;
import io.bhealth.store.HeldNews;
import io.bhealth.store.Notifications;
import io.bhealth.store.NotifiedKeys;
import io.bhealth.store.Store;
import io.bhealth.store.Tables;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Turns decisions, incidents and bad links into notifications, and queues them in the transaction
 * that marks them as announced. A {@link Dispatcher} takes them from there.
 */
final class Announcer {
  private static final Logger LOG = LoggerFactory.getLogger(Announcer.class);
  private static final Duration REVIEW_EVERY = Duration.ofSeconds(10);

  private final LiveConfig live;
  private final Store store;
  private final Supplier<Notifier> notifier;
  private final Clock clock;
  private final Timer sinceReview;
  private HeldNews.@Nullable Backlog held;
  private Instant heldUntil = Instant.EPOCH;

  Announcer(LiveConfig live, Store store, Supplier<Notifier> notifier, Clock clock) {
    this.live = live;
    this.store = store;
    this.notifier = notifier;
    this.clock = clock;
    this.sinceReview = new Timer(clock);
  }

  /** If it is {@code patient}, news waits for more of its hosts. */
  void announce(boolean patient) {
    Config config = live.get();
    List<Destination> destinations = notifier.get().destinations();
    boolean review = !patient || sinceReview.hasRun(REVIEW_EVERY);
    if (!review && !store.read(this::hasNews)) {
      return;
    }
    store.update(
        tables -> {
          Instant now = clock.instant();
          Bulletin bulletin = new Bulletin(tables, config, destinations, now);
          Pace pace = new Pace(new NotifiedKeys(tables), now, patient, now.plus(REVIEW_EVERY));
          IncidentNews incidents = new IncidentNews(tables, config, bulletin, pace, now);
          HostNews hosts = new HostNews(tables, config, bulletin, pace, now);
          LinkNews links = new LinkNews(tables, bulletin);
          incidents.announce();
          hosts.announce();
          links.announce();
          if (review) {
            incidents.review();
            new HostKeys(tables, bulletin).review();
            links.review();
            trim(new Notifications(tables), destinations);
          }
          held = new HeldNews(tables).backlog();
          heldUntil = pace.next();
        });
    if (review) {
      sinceReview.restart();
    }
  }

  /**
   * News that only waits takes no turn at writing, which ingest and closing need most in a flood.
   */
  private boolean hasNews(Tables tables) {
    HeldNews.Backlog backlog = new HeldNews(tables).backlog();
    return (backlog.count() > 0 && (!backlog.equals(held) || !clock.instant().isBefore(heldUntil)))
        || !tables.linkAlerts().waiting().isEmpty();
  }

  private static void trim(Notifications queues, List<Destination> destinations) {
    for (Notifications.Queue queue : queues.queues()) {
      boolean on = destinations.contains(queue.destination());
      int most = on ? Dispatcher.MOST_WAITING : 0;
      if (queue.waiting() > most) {
        int dropped = queues.keepNewest(queue.destination(), most);
        LOG.warn(
            "{} {}: dropped {}",
            queue.destination().key(),
            on ? "has too many waiting" : "is no longer set",
            Words.count(dropped, "notification"));
      }
    }
  }
}
