package io.bhealth.poller;

import static java.util.Objects.requireNonNull;

import io.bhealth.closing.Closure;
import io.bhealth.lsf.Comments;
import io.bhealth.lsf.HostDetail;
import io.bhealth.lsf.HostEvent;
import io.bhealth.lsf.Lsf;
import io.bhealth.lsf.LsfException;
import io.bhealth.model.Decision;
import io.bhealth.model.LsfHost;
import io.bhealth.model.Moment;
import io.bhealth.model.Words;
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
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps each host's standing in step with what LSF shows. A closure is ours only while LSF shows
 * our mark on it. A status that could hide a closure changes nothing.
 */
final class ClosureTracker {
  private static final Logger LOG = LoggerFactory.getLogger(ClosureTracker.class);

  private final Lsf lsf;
  private final Store store;
  private final Clock clock;

  ClosureTracker(Lsf lsf, Store store, Clock clock) {
    this.lsf = lsf;
    this.store = store;
    this.clock = clock;
  }

  /** Takes in a fresh {@code bhosts}. */
  void follow(List<HostRow> known, Roster roster) throws LsfException {
    Map<String, String> toInspect = new HashMap<>();
    List<HostRow> opened = new ArrayList<>();
    for (HostRow host : known) {
      LsfHost listed = roster.joined().get(host.name());
      Closure closure = host.standing().closure();
      if (listed != null && listed.isOpen() && closure != Closure.NONE) {
        opened.add(host);
      } else if (listed != null
          && listed.isClosedByAdministrator()
          && closure != Closure.SOMEONE_ELSES) {
        toInspect.put(host.name(), listed.name());
      }
    }
    for (HostRow host : opened) {
      seenOpen(host, requireNonNull(roster.joined().get(host.name())).name());
    }
    inspect(toInspect);
    store.update(
        tables -> {
          for (HostRow host : known) {
            LsfHost listed = roster.joined().get(host.name());
            String status = listed == null ? null : listed.status();
            if (!Objects.equals(status, host.lsfStatus())) {
              tables.hosts().setLsfStatus(host.name(), status);
              if (isBack(host, listed)) {
                tables.hosts().setBootKnownBy(host.name(), clock.instant());
              }
            }
          }
        });
  }

  /** LSF can tell of a reboot minutes before the host's own timer does. */
  private static boolean isBack(HostRow host, @Nullable LsfHost listed) {
    return "unavail".equalsIgnoreCase(host.lsfStatus())
        && listed != null
        && !listed.status().equalsIgnoreCase("unavail");
  }

  /** Finds out whose closures these are. The map gives LSF's name for each host. */
  void inspect(Map<String, String> hosts) throws LsfException {
    if (hosts.isEmpty()) {
      return;
    }
    Map<String, HostDetail> details = lsf.details(hosts.values());
    for (Map.Entry<String, String> entry : hosts.entrySet()) {
      HostDetail detail = details.get(entry.getValue());
      HostRow host = store.read(tables -> tables.hosts().find(entry.getKey())).orElseThrow();
      if (detail == null) {
        continue;
      }
      if (detail.host().isClosedByAdministrator()) {
        seenClosed(host, detail);
      } else if (detail.host().isOpen() && host.standing().closure() == Closure.OPENING) {
        seenOpen(host, entry.getValue());
      }
      if (!detail.host().status().equals(host.lsfStatus())) {
        store.update(tables -> tables.hosts().setLsfStatus(host.name(), detail.host().status()));
      }
    }
  }

  private void seenClosed(HostRow host, HostDetail detail) {
    Closure before = host.standing().closure();
    boolean inDoubt = detail.comment() == null && before.takesRoom();
    boolean ours =
        detail.ours()
            || (inDoubt
                && lastEvent(detail.host().name())
                    .filter(event -> event.closed() && event.ours())
                    .isPresent());
    if (ours && before == Closure.OURS) {
      return;
    }
    store.update(
        tables -> {
          if (ours && before == Closure.CLOSING) {
            tables
                .decisions()
                .intent(host.name())
                .ifPresent(
                    close ->
                        LOG.info("closed {}: {}", host.name(), Words.printable(close.reason())));
            tables.decisions().confirmIntent(host.name());
          } else {
            tables.decisions().dropIntent(host.name());
          }
          tables
              .hosts()
              .changeStanding(
                  host.name(),
                  standing -> standing.with(ours ? Closure.OURS : Closure.SOMEONE_ELSES));
        });
  }

  private void seenOpen(HostRow host, String lsfName) {
    Closure before = host.standing().closure();
    boolean neverClosed = before == Closure.CLOSING && !wasClosedAndOpened(host, lsfName);
    Instant now = clock.instant();
    store.update(
        tables -> {
          if (neverClosed) {
            tables.decisions().dropIntent(host.name());
            tables.hosts().changeStanding(host.name(), standing -> standing.with(Closure.NONE));
            return;
          }
          HostRow fresh = tables.hosts().find(host.name()).orElseThrow();
          Moment onHost = fresh.momentAt(now, tables.samples().get(fresh.newest()).at());
          tables.decisions().confirmIntent(host.name());
          tables
              .hosts()
              .changeStanding(
                  host.name(),
                  standing ->
                      before == Closure.OPENING
                          ? standing.openedByUs(now, onHost)
                          : standing.openedByPerson(now, onHost));
          if (before == Closure.OURS || before == Closure.CLOSING) {
            tables
                .decisions()
                .add(
                    new Decision(
                        now,
                        host.name(),
                        Decision.Action.OPEN,
                        "opened by an administrator",
                        List.of(),
                        List.of()));
          }
          LOG.info("{} is open again; its earlier evidence is spent", host.name());
        });
  }

  /** Whether a close that was never confirmed took effect, and a person has since undone it. */
  private boolean wasClosedAndOpened(HostRow host, String lsfName) {
    String reason =
        store
            .read(tables -> tables.decisions().intent(host.name()))
            .map(Decision::reason)
            .orElse("");
    List<HostEvent> events = history(lsfName);
    if (events.isEmpty()) {
      return false;
    }
    HostEvent last = events.get(events.size() - 1);
    Optional<HostEvent> lastClose =
        events.stream().filter(HostEvent::closed).reduce((earlier, later) -> later);
    return lastClose.isPresent()
        && lastClose.get().ours()
        && withoutBlanks(lastClose.get().comment())
            .startsWith(withoutBlanks(Comments.closing(reason)))
        && !last.closed()
        && !last.ours();
  }

  Optional<HostEvent> lastEvent(String lsfName) {
    return history(lsfName).stream().reduce((earlier, later) -> later);
  }

  private List<HostEvent> history(String lsfName) {
    try {
      return lsf.hostHistory(lsfName);
    } catch (LsfException e) {
      LOG.warn("no history for {}: {}", lsfName, e.getMessage());
      return List.of();
    }
  }

  /** LSF may lose a blank where it wraps a line. */
  private static String withoutBlanks(String text) {
    return text.replace(" ", "");
  }
}
