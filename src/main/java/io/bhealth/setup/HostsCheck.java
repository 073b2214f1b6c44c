package io.bhealth.setup;

import io.bhealth.closing.ClosureNote;
import io.bhealth.report.KnownHosts;
import io.bhealth.store.Facts;
import io.bhealth.store.Store;
import io.bhealth.store.StoreException;
import io.bhealth.store.Tables;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Names every host that reports and that no fault could close, as the poller's last round found
 * them.
 */
final class HostsCheck {
  private HostsCheck() {}

  static Result closable(Site site) {
    try (Store store = Store.open(site.config().store())) {
      return store.read(HostsCheck::closable);
    } catch (StoreException e) {
      return e.isMissing()
          ? Result.skipped("no host has reported yet")
          : Result.unknown("needs the store", null);
    }
  }

  private static Result closable(Tables tables) {
    List<String> hosts = KnownHosts.reporting(tables);
    if (hosts.isEmpty()) {
      return Result.skipped("no host has reported yet");
    }
    if (tables.facts().find(Facts.Fact.LSF_ANSWERED).isEmpty()) {
      return Result.unknown("LSF has never answered the poller, so no host can be closed", null);
    }
    Map<String, ClosureNote> notes = tables.closureNotes().all();
    Map<String, List<String>> byReason = new TreeMap<>();
    for (String host : hosts) {
      ClosureNote.Obstacle obstacle = notes.getOrDefault(host, ClosureNote.NONE).obstacle();
      if (obstacle != null && obstacle.unclosable()) {
        byReason.computeIfAbsent(obstacle.text(), unused -> new ArrayList<>()).add(host);
      }
    }
    return byReason.isEmpty()
        ? Result.ok("each host that reports is one of LSF's")
        : Result.warn(
            byReason.entrySet().stream()
                .map(one -> String.join(", ", one.getValue()) + ": " + one.getKey())
                .collect(Collectors.joining("\n")),
            "give LSF's name for a host under lsf.host_names, give each machine a name of its own, or `bhealth forget` one that has left");
  }
}
