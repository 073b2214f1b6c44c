package io.bhealth.poller;

import io.bhealth.closing.Closure;
import io.bhealth.closing.ClosureNote;
import io.bhealth.closing.Standing;
import io.bhealth.store.HostRow;
import io.bhealth.store.NotifiedKeys;
import io.bhealth.store.NotifiedKeys.Kind;
import io.bhealth.store.NotifiedKeys.Raised;
import io.bhealth.store.Tables;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Resolves the keys whose hosts came to need nothing, or no key of their own, with no opening to
 * say so. A key stands while any of its hosts is closed by bhealth, or waits to be.
 */
final class HostKeys {
  private final Tables tables;
  private final NotifiedKeys keys;
  private final Bulletin bulletin;

  HostKeys(Tables tables, Bulletin bulletin) {
    this.tables = tables;
    this.keys = new NotifiedKeys(tables);
    this.bulletin = bulletin;
  }

  void review() {
    if (bulletin.unresolved(Kind.HOSTS).isEmpty()) {
      return;
    }
    for (Raised incident : bulletin.unresolved(Kind.INCIDENTS)) {
      Map<String, Long> joined = keys.awaitedIn(incident.subject().sources());
      joined.values().forEach(tables.decisions()::markCovered);
      release(joined.keySet(), "not over, but now part of " + incident.subject().title());
    }
    Set<String> awaited = new HashSet<>(keys.byAwaitedHost().keySet());
    awaited.removeAll(
        Set.copyOf(
            tables.decisions().unannounced().stream()
                .map(stored -> stored.decision().host())
                .toList()));
    release(
        HostStates.gone(tables).stream().filter(awaited::contains).collect(Collectors.toSet()),
        "no longer in the cluster");
    Map<String, ClosureNote> notes = awaited.isEmpty() ? Map.of() : tables.closureNotes().all();
    for (HostRow host : tables.hosts().findAll(awaited)) {
      if (isInTrouble(host.standing(), notes.getOrDefault(host.name(), ClosureNote.NONE))) {
        awaited.remove(host.name());
      }
    }
    keys.release(awaited);
    resolveUnawaited(
        bulletin.unresolved(Kind.HOSTS), "no longer closed by bhealth, or waiting to be closed");
  }

  /** Resolves the keys that waited for these hosts and no others. */
  private void release(Set<String> hosts, String why) {
    if (!hosts.isEmpty()) {
      Map<String, List<String>> awaited = keys.byAwaitedHost();
      Set<String> theirs =
          hosts.stream()
              .flatMap(host -> awaited.getOrDefault(host, List.of()).stream())
              .collect(Collectors.toSet());
      keys.release(hosts);
      resolveUnawaited(
          bulletin.unresolved(Kind.HOSTS).stream()
              .filter(key -> theirs.contains(key.name()))
              .toList(),
          why);
    }
  }

  private void resolveUnawaited(List<Raised> unresolved, String why) {
    Set<String> waiting =
        keys.byAwaitedHost().values().stream().flatMap(List::stream).collect(Collectors.toSet());
    for (Raised key : unresolved) {
      if (!waiting.contains(key.name())) {
        bulletin.resolve(key, key.subject().title() + ": " + why);
      }
    }
  }

  /** A failing host that badmin could not close has no more to show for it than its obstacle. */
  private static boolean isInTrouble(Standing standing, ClosureNote note) {
    return standing.closure().takesRoom()
        || standing.episode() != null
        || (standing.closure() == Closure.NONE
            && note.obstacle() != null
            && !note.obstacle().unclosable());
  }
}
