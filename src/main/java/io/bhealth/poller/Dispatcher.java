package io.bhealth.poller;

import io.bhealth.model.Destination;
import io.bhealth.model.Words;
import io.bhealth.notify.Notifier;
import io.bhealth.notify.Reply;
import io.bhealth.store.Notifications;
import io.bhealth.store.Notifications.Waiting;
import io.bhealth.store.Store;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Delivers what waits for one destination: at least once, and in order within a key. Each
 * notification has its own back-off, so one that is always refused holds up no other key.
 */
final class Dispatcher {
  static final int MOST_WAITING = 1_000;

  private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);
  private static final Duration FIRST_PAUSE = Duration.ofSeconds(5);
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);
  private static final Duration GIVEN_UP_AFTER = Duration.ofDays(7);

  /** After this long, newer word of the same key may take the place of one that keeps failing. */
  private static final Duration OVERTAKEN_AFTER = Duration.ofHours(1);

  /**
   * So many failures and no success mean that the destination is down, and it is left alone a
   * while.
   */
  private static final int MOST_FAILURES = 3;

  private static final Duration REST = Duration.ofSeconds(30);

  private final Destination destination;
  private final Supplier<Notifier> notifier;
  private final Store store;
  private final Clock clock;
  private final Timer sinceDown;
  private @Nullable String problem;

  Dispatcher(Destination destination, Supplier<Notifier> notifier, Store store, Clock clock) {
    this.destination = destination;
    this.notifier = notifier;
    this.store = store;
    this.clock = clock;
    this.sinceDown = new Timer(clock);
  }

  /** Only if it is {@code patient} does a notification wait for its time. */
  void deliver(boolean patient) {
    Notifier way = notifier.get();
    if (!way.destinations().contains(destination) || (patient && !sinceDown.hasRun(REST))) {
      return;
    }
    Set<Long> failed = new HashSet<>();
    boolean answers = false;
    int failures = 0;
    while (failures < MOST_FAILURES) {
      Optional<Waiting> next = next(failed, patient && !answers);
      if (next.isEmpty() || Thread.currentThread().isInterrupted()) {
        return;
      }
      if (attempt(way, next.get()) || overtake(way, next.get())) {
        answers = true;
        failures = 0;
      } else {
        failed.add(next.get().id());
        failures++;
        giveUpIfOld(next.get());
      }
    }
    if (!answers) {
      sinceDown.restart();
    }
  }

  /**
   * Those never tried go first, so none waits behind what is always refused. The rest take turns.
   */
  private Optional<Waiting> next(Set<Long> failed, boolean onlyDue) {
    Instant now = clock.instant();
    return store.read(tables -> new Notifications(tables).firstOfEachKey(destination)).stream()
        .filter(one -> !failed.contains(one.id()) && (!onlyDue || isDue(one, now)))
        .min(Comparator.comparing((Waiting one) -> one.tries() > 0).thenComparing(Waiting::due));
  }

  /** A time further off than any pause is from before the clock was set back. */
  private static boolean isDue(Waiting one, Instant now) {
    return one.tries() == 0
        || !one.due().isAfter(now)
        || one.due().isAfter(now.plus(LONGEST_PAUSE));
  }

  private boolean attempt(Notifier way, Waiting one) {
    Optional<String> body = store.read(tables -> new Notifications(tables).body(one));
    if (body.isEmpty()) {
      return false;
    }
    store.confirmLead();
    Reply reply = way.send(destination, body.get());
    Instant now = clock.instant();
    store.update(
        tables -> {
          Notifications queues = new Notifications(tables);
          if (reply.delivered()) {
            queues.markDelivered(one);
          } else {
            queues.markFailed(
                one, new Notifications.Failure(now, reply.gist()), now.plus(pause(one)));
          }
        });
    log(reply);
    return reply.delivered();
  }

  private static Duration pause(Waiting one) {
    Duration doubled = FIRST_PAUSE.multipliedBy(1L << Math.min(one.tries(), 20));
    return doubled.compareTo(LONGEST_PAUSE) < 0 ? doubled : LONGEST_PAUSE;
  }

  private boolean overtake(Notifier way, Waiting stuck) {
    if (stuck.tries() < MOST_FAILURES || !isOlder(stuck, OVERTAKEN_AFTER)) {
      return false;
    }
    Optional<Waiting> newest = store.read(tables -> new Notifications(tables).lastBehind(stuck));
    return newest.isPresent() && attempt(way, newest.get());
  }

  private void giveUpIfOld(Waiting one) {
    if (isOlder(one, GIVEN_UP_AFTER)) {
      store.update(tables -> new Notifications(tables).dropUpTo(one));
      LOG.warn(
          "{}: gave up on a notification of {}", destination.key(), Words.printable(one.key()));
    }
  }

  private boolean isOlder(Waiting one, Duration age) {
    return one.queued().plus(age).isBefore(clock.instant());
  }

  /** A problem is logged when it begins and when it ends. */
  private void log(Reply reply) {
    if (reply.delivered() && problem != null) {
      LOG.info("{} works again", destination.key());
    } else if (!reply.delivered() && !reply.said().equals(problem)) {
      LOG.warn("{} {}; it will be tried again", destination.key(), reply.said());
    }
    problem = reply.delivered() ? null : reply.said();
  }
}
