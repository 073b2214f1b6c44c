package io.bhealth.poller;

import io.bhealth.closing.Closure;
import io.bhealth.lsf.HostDetail;
import io.bhealth.lsf.HostEvent;
import io.bhealth.lsf.Lsf;
import io.bhealth.lsf.LsfException;
import io.bhealth.model.Decision;
import io.bhealth.model.Words;
import io.bhealth.store.Store;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Says in one round whose closure a host is under. Our comment tells, while LSF has it. Volclava
 * drops it when it switches its event log, and keeps the event's time and account, so those tell
 * from then on.
 */
final class Ownership {
  private static final Logger LOG = LoggerFactory.getLogger(Ownership.class);
  private static final String ACCOUNT = System.getProperty("user.name", "");
  private static final DateTimeFormatter AS_LSF_WRITES =
      DateTimeFormatter.ofPattern("MMM d HH:mm:ss", Locale.US).withZone(ZoneId.systemDefault());

  /** For a closure whose event was never read: how far from the decision LSF can have logged it. */
  private static final int SECONDS_BEFORE = 5;

  private static final int SECONDS_AFTER = 60;

  /**
   * {@code hhist} reads the whole event log, so a round spends no more than this on noting events.
   */
  private static final Duration LONGEST_NOTING = Duration.ofSeconds(3);

  /** Whose a closure is. */
  enum Owner {
    US,
    OTHERS,
    UNKNOWN
  }

  private final Lsf lsf;
  private final Store store;
  private final Roster roster;
  private final Notes notes;
  private final Map<String, String> objections = new HashMap<>();

  Ownership(Lsf lsf, Store store, Roster roster, Notes notes) {
    this.lsf = lsf;
    this.store = store;
    this.roster = roster;
    this.notes = notes;
  }

  /** Of a host that LSF shows closed, and that we knew as {@code was}. */
  Owner of(String host, HostDetail detail, Closure was) {
    if (detail.alsoOthers()) {
      objections.put(host, "someone else's lock holds it closed too");
    }
    if (detail.ours() || !was.takesRoom()) {
      return detail.ours() ? Owner.US : Owner.OTHERS;
    }
    if (detail.comment() != null) {
      objections.put(host, "its comment is no longer bhealth's");
      return Owner.OTHERS;
    }
    Owner owner = byHistory(host);
    if (owner == Owner.UNKNOWN) {
      objections.put(
          host, "LSF shows no comment and no history, so the closure may be someone else's");
    }
    return owner;
  }

  /** Whose the host's last event is. Someone may have closed it too, behind our comment. */
  Owner byHistory(String host) {
    HostEvent last = lastEvent(host).orElse(null);
    if (last == null) {
      return Owner.UNKNOWN;
    }
    if (isOurs(host, last)) {
      return Owner.US;
    }
    objections.put(
        host,
        Words.printable(
            last.administrator()
                + (last.closed() ? " closed" : " opened")
                + " it after bhealth had closed it"));
    return Owner.OTHERS;
  }

  /** What this round found that keeps us from opening a host that we had closed. */
  Optional<String> objection(String host) {
    return Optional.ofNullable(objections.get(host));
  }

  /** Forgets the events of closures that are over. */
  void forgetAllBut(Predicate<String> closedByUs) {
    notes.change(
        roster.joined().keySet(),
        (host, note) -> closedByUs.test(host) ? note : note.withLsfEvent(null));
  }

  /** Notes how LSF has logged our closures, while it still shows them as ours. */
  void noteEvents(List<String> closedByUs, Clock clock) {
    Instant began = clock.instant();
    notes.change(
        closedByUs,
        (host, note) ->
            note.lsfEvent() != null
                    || Duration.between(began, clock.instant()).abs().compareTo(LONGEST_NOTING) > 0
                ? note
                : note.withLsfEvent(
                    lastEvent(host)
                        .filter(event -> isOurs(host, event))
                        .map(Ownership::stamp)
                        .orElse("")));
  }

  List<HostEvent> history(String host) {
    try {
      return lsf.hostHistory(roster.lsfName(host));
    } catch (LsfException e) {
      LOG.warn("no history for {}: {}", host, e.getMessage());
      return List.of();
    }
  }

  private Optional<HostEvent> lastEvent(String host) {
    return history(host).stream().reduce((earlier, later) -> later);
  }

  private boolean isOurs(String host, HostEvent event) {
    if (!event.closed() || !event.comment().isEmpty() || event.time().isEmpty()) {
      return event.closed() && event.ours();
    }
    String noted = notes.of(host).lsfEvent();
    if (noted != null && !noted.isEmpty()) {
      return noted.equals(stamp(event));
    }
    return event.administrator().equals(ACCOUNT)
        && store
            .read(
                tables ->
                    tables
                        .decisions()
                        .intent(host)
                        .filter(intent -> intent.action() == Decision.Action.CLOSE)
                        .or(
                            () ->
                                tables.decisions().since(Instant.EPOCH, host, 1).stream()
                                    .findFirst()))
            .filter(decision -> decision.action() == Decision.Action.CLOSE)
            .filter(
                close ->
                    IntStream.rangeClosed(-SECONDS_BEFORE, SECONDS_AFTER)
                        .anyMatch(
                            second ->
                                AS_LSF_WRITES
                                    .format(close.time().plusSeconds(second))
                                    .equals(event.time())))
            .isPresent();
  }

  private static String stamp(HostEvent event) {
    return event.time() + " " + event.administrator();
  }
}
