package io.bhealth.poller;

import io.bhealth.store.HostRow;
import io.bhealth.store.Situation;
import io.bhealth.store.Store;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Notes each round, and what has changed about the hosts since the last, for {@code replay}. */
final class RoundJournal {
  private final Store store;
  private final Map<String, Situation> noted = new HashMap<>();

  RoundJournal(Store store) {
    this.store = store;
  }

  void note(Instant now, List<HostRow> known, Roster roster) {
    if (noted.isEmpty()) {
      remember(store.read(tables -> tables.rounds().latestSituations()));
    }
    List<Situation> changed =
        known.stream()
            .map(host -> Situation.of(host, roster.joined().get(host.name())))
            .filter(situation -> !situation.equals(noted.get(situation.host())))
            .toList();
    store.update(tables -> tables.rounds().add(now, roster.cluster().size(), changed));
    remember(changed);
  }

  private void remember(List<Situation> situations) {
    situations.forEach(situation -> noted.put(situation.host(), situation));
  }
}
