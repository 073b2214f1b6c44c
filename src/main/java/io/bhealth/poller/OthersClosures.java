package io.bhealth.poller;

import io.bhealth.closing.Closure;
import io.bhealth.closing.ClosureNote;
import io.bhealth.lsf.HostDetail;
import io.bhealth.lsf.Lsf;
import io.bhealth.lsf.LsfException;
import io.bhealth.model.LsfHost;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the comments of the closures that are not ours, also on hosts that send no records. */
final class OthersClosures {
  private static final Logger LOG = LoggerFactory.getLogger(OthersClosures.class);

  /** People close a closed host again to change its comment. */
  private static final Duration READ_AGAIN = Duration.ofMinutes(10);

  private final Timer timer;

  OthersClosures(Clock clock) {
    this.timer = new Timer(clock);
  }

  void follow(ClosureTracker tracker, Instant now) {
    Map<String, LsfHost> listed = new HashMap<>(tracker.roster().joined());
    tracker.roster().unheard().forEach(host -> listed.put(host.name(), host));
    Notes notes = tracker.notes();
    Predicate<String> isTheirs =
        host -> {
          LsfHost inLsf = listed.get(host);
          return tracker.roster().joined().containsKey(host)
              ? tracker.standings().closureOf(host) == Closure.SOMEONE_ELSES
              : inLsf != null
                  && (inLsf.hidesClosure() ? notes.of(host).theirs() != null : !inLsf.isOpen());
        };
    notes.change(notes.hosts(), (host, note) -> isTheirs.test(host) ? note : note.withTheirs(null));

    boolean all = timer.hasRun(READ_AGAIN);
    if (all) {
      timer.restart();
    }
    Map<String, String> wanted = new HashMap<>();
    listed.forEach(
        (host, inLsf) -> {
          if (isTheirs.test(host) && (all || notes.of(host).theirs() == null)) {
            wanted.put(host, inLsf.name());
          }
        });
    Map<String, HostDetail> details = ask(tracker.lsf(), wanted.values());
    notes.change(
        wanted.keySet(),
        (host, note) -> {
          HostDetail detail = details.get(wanted.get(host));
          ClosureNote.Theirs known =
              Objects.requireNonNullElse(note.theirs(), new ClosureNote.Theirs(now, ""));
          return note.withTheirs(
              detail == null || !detail.host().isClosedByAdministrator()
                  ? known
                  : new ClosureNote.Theirs(known.seen(), Objects.toString(detail.comment(), "")));
        });
  }

  /** A comment is not worth a failed round. */
  private static Map<String, HostDetail> ask(Lsf lsf, Collection<String> hosts) {
    try {
      return hosts.isEmpty() ? Map.of() : lsf.details(hosts);
    } catch (LsfException e) {
      LOG.warn("cannot read the comments of other people's closures: {}", e.getMessage());
      return Map.of();
    }
  }
}
