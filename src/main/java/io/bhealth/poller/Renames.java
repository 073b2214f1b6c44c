package io.bhealth.poller;

import io.bhealth.closing.ClosureEvent;
import io.bhealth.model.HostIdentity;
import io.bhealth.model.Sample;
import io.bhealth.store.HostMerge;
import io.bhealth.store.HostRow;
import io.bhealth.store.Store;
import io.bhealth.store.Tables;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds the hosts that were given a new name both in their kernel and in LSF. Such a host keeps its
 * history, under the new name: the old one means nothing to anyone any more.
 */
final class Renames {
  private static final Logger LOG = LoggerFactory.getLogger(Renames.class);

  /** Later than this, its adapters have more likely gone into another machine. */
  private static final Duration LONGEST_PAUSE = Duration.ofDays(7);

  private record Rename(HostIdentity was, HostIdentity is) {}

  private Renames() {}

  /**
   * Returns whether hosts were merged.
   *
   * @param listed those of the known hosts that LSF lists
   */
  static boolean follow(
      Store store,
      Map<String, HostIdentity> known,
      Set<String> listed,
      Standings standings,
      LinkHistory history,
      Instant now) {
    List<HostIdentity> unlisted =
        known.values().stream()
            .filter(
                host ->
                    !listed.contains(host.host())
                        && host.lsfName() != null
                        && host.presence() != HostIdentity.Presence.FORGOTTEN)
            .filter(host -> standings.row(host.host()).received().plus(LONGEST_PAUSE).isAfter(now))
            .toList();
    if (unlisted.isEmpty()) {
      return false;
    }
    Map<String, Rename> renames = new HashMap<>();
    for (HostIdentity was : unlisted) {
      HostRow row = standings.row(was.host());
      store
          .read(tables -> heirOf(tables, row))
          .filter(listed::contains)
          .map(known::get)
          .filter(is -> !is.since().isBefore(row.received()))
          .ifPresent(is -> renames.put(is.host(), new Rename(was, is)));
    }
    renames.values().forEach(rename -> store.update(tables -> merge(tables, rename, history)));
    return !renames.isEmpty();
  }

  /** The one other host that has reported the same adapters. */
  private static Optional<String> heirOf(Tables tables, HostRow host) {
    Set<String> guids = guidsOf(tables, host);
    Set<String> others = tables.cables().hostsClaiming(guids);
    others.remove(host.name());
    return others.size() != 1
        ? Optional.empty()
        : tables.hosts().findAll(List.copyOf(others)).stream()
            .filter(other -> guidsOf(tables, other).equals(guids))
            .map(HostRow::name)
            .findFirst();
  }

  private static Set<String> guidsOf(Tables tables, HostRow host) {
    return tables.samples().newestOf(host).map(Machines::guids).orElse(Set.of());
  }

  private static void merge(Tables tables, Rename rename, LinkHistory history) {
    String old = rename.was.host();
    // The closure went with LSF's old host. Nobody has opened this one.
    Standings.execute(tables, old, new ClosureEvent.LeftLsf());
    HostRow from = tables.hosts().find(old).orElseThrow();
    Optional<Sample> last = tables.samples().newestOf(from);
    HostMerge.merge(tables, from, tables.hosts().find(rename.is.host()).orElseThrow(), false);
    tables.identities().put(rename.is.callingItself(old).callingItself(rename.is.ownName()));
    last.ifPresent(sample -> history.carryOver(tables, rename.is.host(), sample));
    LOG.info("{} has been renamed {}, and keeps its history", old, rename.is.host());
  }
}
