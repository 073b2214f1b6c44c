package io.bhealth.poller;

import io.bhealth.model.LsfHost;
import io.bhealth.store.Facts;
import io.bhealth.store.HostRow;
import io.bhealth.store.Situation;
import io.bhealth.store.Store;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Notes what LSF said in each round, and for {@code replay} what has changed about the hosts. */
final class RoundJournal {
  private final Store store;
  private final Map<String, Situation> noted = new HashMap<>();

  RoundJournal(Store store) {
    this.store = store;
  }

  void note(Instant now, String cluster, List<HostRow> known, Roster roster) {
    if (noted.isEmpty()) {
      remember(store.read(tables -> tables.rounds().latestSituations()));
    }
    List<Situation> changed =
        known.stream()
            .map(host -> Situation.of(host, roster.joined().get(host.name())))
            .filter(situation -> !situation.equals(noted.get(situation.host())))
            .toList();
    String unheard = roster.unheard().stream().map(LsfHost::name).collect(Collectors.joining(" "));
    store.update(
        tables -> {
          tables.facts().put(Facts.Fact.CLUSTER, cluster);
          tables.facts().put(Facts.Fact.LSF_ANSWERED, now.toString());
          tables.facts().put(Facts.Fact.UNHEARD_HOSTS, unheard);
          tables.rounds().add(now, roster.cluster().size(), changed);
        });
    remember(changed);
  }

  private void remember(List<Situation> situations) {
    situations.forEach(situation -> noted.put(situation.host(), situation));
  }
}
