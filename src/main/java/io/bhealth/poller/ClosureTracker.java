package io.bhealth.poller;

import io.bhealth.closing.Closure;
import io.bhealth.closing.ClosureEvent;
import io.bhealth.lsf.Comments;
import io.bhealth.lsf.HostDetail;
import io.bhealth.lsf.HostEvent;
import io.bhealth.lsf.Lsf;
import io.bhealth.lsf.LsfException;
import io.bhealth.model.Decision;
import io.bhealth.model.Finding;
import io.bhealth.model.LsfHost;
import io.bhealth.store.HostRow;
import io.bhealth.store.Store;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Turns what LSF shows in one round into events. {@link Ownership} says whose a closure is. A
 * status that could hide a closure changes nothing.
 */
record ClosureTracker(
    Lsf lsf,
    Store store,
    Standings standings,
    Roster roster,
    Ownership ownership,
    Notes notes,
    AskedOpenings asked,
    Clock clock) {
  static ClosureTracker of(Lsf lsf, Store store, Standings standings, Roster roster, Clock clock) {
    Notes notes = new Notes(store);
    return new ClosureTracker(
        lsf,
        store,
        standings,
        roster,
        new Ownership(lsf, store, roster, notes),
        notes,
        AskedOpenings.read(store, standings, clock.instant()),
        clock);
  }

  UnseenErrors unseen() {
    return new UnseenErrors(store, standings, notes);
  }

  void noteOurClosures() {
    ownership.noteEvents(
        roster.joined().keySet().stream()
            .filter(host -> standings.closureOf(host) == Closure.OURS)
            .toList(),
        clock);
  }

  /**
   * Takes in a fresh {@code bhosts}, and returns the hosts that a close turns out to have missed.
   */
  List<String> follow() throws LsfException {
    List<String> missed = new ArrayList<>();
    List<String> closed = new ArrayList<>();
    roster
        .joined()
        .forEach(
            (host, listed) -> {
              Closure closure = standings.closureOf(host);
              if (listed.isOpen() && closure != Closure.NONE && !seenOpen(host)) {
                missed.add(host);
              } else if (listed.isClosedByAdministrator() && closure != Closure.SOMEONE_ELSES) {
                closed.add(host);
              }
            });
    noteStatuses(standings.all(), roster.joined()::get);
    inspect(closed);
    ownership.forgetAllBut(host -> standings.closureOf(host).takesRoom());
    return missed;
  }

  /** Finds out whose closures these are. One that LSF does not show yet stays in doubt. */
  Map<String, HostDetail> inspect(List<String> hosts) throws LsfException {
    Map<String, HostDetail> byLsfName =
        hosts.isEmpty() ? Map.of() : lsf.details(hosts.stream().map(roster::lsfName).toList());
    Map<String, HostDetail> details = new HashMap<>();
    for (String host : hosts) {
      HostDetail detail = byLsfName.get(roster.lsfName(host));
      if (detail != null) {
        details.put(host, detail);
        if (detail.host().isClosedByAdministrator()) {
          Ownership.Owner owner = ownership.of(host, detail, standings.closureOf(host));
          if (owner != Ownership.Owner.UNKNOWN) {
            standings.apply(host, new ClosureEvent.SeenClosed(owner == Ownership.Owner.US));
          }
        } else if (detail.host().isOpen() && standings.closureOf(host) == Closure.OPENING) {
          seenOpen(host);
        }
      }
    }
    noteStatuses(
        details.keySet().stream().map(standings::row).toList(),
        host -> Objects.requireNonNull(details.get(host)).host());
    return details;
  }

  /** Returns false if our close of the host never took effect. */
  boolean seenOpen(String host) {
    if (standings.closureOf(host) == Closure.CLOSING && !wasClosedAndOpened(host)) {
      standings.apply(host, new ClosureEvent.NotDone());
      return false;
    }
    Instant now = clock.instant();
    List<Finding> unseen =
        standings.closureOf(host) == Closure.SOMEONE_ELSES
            ? unseen().atOpening(host, now)
            : List.of();
    store
        .read(tables -> Standings.momentOn(tables, host, now))
        .ifPresent(
            onHost ->
                standings.apply(
                    host,
                    new ClosureEvent.SeenOpen(
                        host, now, onHost, unseen, asked.byHost().containsKey(host))));
    return true;
  }

  private void noteStatuses(List<HostRow> hosts, Function<String, @Nullable LsfHost> listing) {
    Function<String, @Nullable String> statusOf =
        host -> Optional.ofNullable(listing.apply(host)).map(LsfHost::status).orElse(null);
    standings.change(
        hosts.stream()
            .filter(host -> !Objects.equals(statusOf.apply(host.name()), host.lsfStatus()))
            .map(HostRow::name)
            .toList(),
        (tables, host) -> {
          String status = statusOf.apply(host);
          tables.hosts().setLsfStatus(host, status);
          // LSF can tell of a reboot minutes before the host's own timer does.
          if (status != null && "unavail".equalsIgnoreCase(standings.row(host).lsfStatus())) {
            tables.hosts().setBootKnownBy(host, clock.instant());
          }
        });
  }

  /** Whether a close that was never confirmed took effect, and a person has since undone it. */
  private boolean wasClosedAndOpened(String host) {
    String reason =
        store.read(tables -> tables.decisions().intent(host)).map(Decision::reason).orElse("");
    // LSF may lose a blank where it wraps a line.
    String comment = Comments.closing(reason).replace(" ", "");
    boolean closedByIntent = false;
    boolean openedByPerson = false;
    for (HostEvent event : ownership.history(host)) {
      if (event.closed()) {
        closedByIntent = event.ours() && event.comment().replace(" ", "").startsWith(comment);
      }
      openedByPerson = !event.closed() && !event.ours();
    }
    return closedByIntent && openedByPerson;
  }
}
