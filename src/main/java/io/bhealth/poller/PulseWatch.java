package io.bhealth.poller;

import static java.util.Objects.requireNonNull;

import io.bhealth.config.LiveConfig;
import io.bhealth.evaluator.StoppedAgents;
import io.bhealth.lsf.Lsf;
import io.bhealth.lsf.LsfException;
import io.bhealth.model.LsfHost;
import io.bhealth.model.Pulse;
import io.bhealth.model.Words;
import io.bhealth.store.Facts;
import io.bhealth.store.HostRow;
import io.bhealth.store.Store;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Notices a host whose agent has stopped while LSF runs jobs there. Pulses are only remembered. The
 * store has who sends them, so that a new poller expects them too, from its own start on.
 */
final class PulseWatch {
  private static final Logger LOG = LoggerFactory.getLogger(PulseWatch.class);
  private static final Duration ASK_AGAIN = Duration.ofSeconds(20);

  /** There is no pulse for a host that only an earlier poller has heard. */
  private record Heard(@Nullable Pulse pulse, Instant time) {}

  private final Store store;
  private final Lsf lsf;
  private final LiveConfig live;
  private final Clock clock;
  private final Timer sinceAsked;
  private final Map<String, Heard> byOwnName = new ConcurrentHashMap<>();
  private Set<String> busy = Set.of();
  private @Nullable Set<String> storedNames;
  private @Nullable Map<String, Instant> stopped;

  PulseWatch(Store store, Lsf lsf, LiveConfig live, Clock clock) {
    this.store = store;
    this.lsf = lsf;
    this.live = live;
    this.clock = clock;
    this.sinceAsked = new Timer(clock);
  }

  /** From any thread. */
  void take(Pulse pulse) {
    byOwnName.merge(
        pulse.host(),
        new Heard(pulse, clock.instant()),
        (last, next) -> last.pulse == null || pulse.follows(last.pulse) ? next : last);
  }

  void look(Roster roster) throws LsfException {
    keepNames();
    Map<String, Instant> overdue = overdue(roster);
    if (!overdue.isEmpty() && sinceAsked.hasRun(ASK_AGAIN)) {
      sinceAsked.restart();
      busy =
          lsf.busyHosts().stream()
              .filter(host -> !host.hidesClosure())
              .map(LsfHost::name)
              .collect(Collectors.toSet());
    }
    overdue.keySet().removeIf(host -> !busy.contains(roster.lsfName(host)));
    if (!overdue.equals(stopped)) {
      Set<String> fresh = new TreeSet<>(overdue.keySet());
      fresh.removeAll(stopped == null ? Set.of() : stopped.keySet());
      if (!fresh.isEmpty()) {
        LOG.warn(
            "{} that LSF shows running jobs stopped reporting, such as {}",
            Words.count(fresh.size(), "host"),
            fresh.iterator().next());
      }
      store.update(tables -> StoppedAgents.write(tables, overdue));
      stopped = overdue;
    }
  }

  /** When each was last heard. One that reports by other means, or is long gone, is let go. */
  private Map<String, Instant> overdue(Roster roster) {
    Instant now = clock.instant();
    Map<String, Heard> late = new HashMap<>();
    for (String host : roster.joined().keySet()) {
      Heard heard = byOwnName.get(roster.identity(host).ownName());
      if (heard != null && heard.time.plus(Pulse.SILENT_AFTER).isBefore(now)) {
        late.put(host, heard);
      }
    }
    Map<String, Instant> overdue = new HashMap<>();
    for (HostRow row : store.readAside(tables -> tables.hosts().findAll(late.keySet()))) {
      Heard heard = requireNonNull(late.get(row.name()));
      Instant last = Collections.max(List.of(heard.time, row.received()));
      if (last.isAfter(heard.time.plus(Pulse.HANDED_OVER))) {
        byOwnName.remove(roster.identity(row.name()).ownName(), heard);
      } else if (last.plus(Pulse.SILENT_AFTER).isBefore(now)) {
        overdue.put(row.name(), last);
      }
    }
    Instant longAgo = now.minus(live.get().host().silentAfter()).minus(Pulse.SILENT_AFTER);
    byOwnName.values().removeIf(heard -> heard.time.isBefore(longAgo));
    return overdue;
  }

  private void keepNames() {
    if (storedNames == null) {
      String names =
          store.readAside(tables -> tables.facts().find(Facts.Fact.PULSING_HOSTS)).orElse("");
      storedNames = names.isEmpty() ? Set.of() : Set.of(names.split(" "));
      storedNames.forEach(host -> byOwnName.putIfAbsent(host, new Heard(null, clock.instant())));
    }
    Set<String> names = Set.copyOf(byOwnName.keySet());
    if (!names.equals(storedNames)) {
      store.update(tables -> tables.facts().put(Facts.Fact.PULSING_HOSTS, String.join(" ", names)));
      storedNames = names;
    }
  }
}
