package io.bhealth.poller;

import static java.util.Objects.requireNonNull;

import io.bhealth.config.Config;
import io.bhealth.judge.HostAssessment;
import io.bhealth.judge.HostEvidence;
import io.bhealth.judge.HostJudge;
import io.bhealth.lsf.Lsf;
import io.bhealth.model.HostIdentity;
import io.bhealth.model.HostIdentity.Presence;
import io.bhealth.model.HostNames;
import io.bhealth.model.LsfHost;
import io.bhealth.store.HostRow;
import io.bhealth.store.Store;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Begins each round: joins the known hosts to those that LSF lists, and notes who has come and
 * gone.
 */
final class Census {
  private static final Logger LOG = LoggerFactory.getLogger(Census.class);

  /** A host that has not reported within this of LSF's listing it has no bhealth. */
  private static final Duration TIME_TO_REPORT = Duration.ofDays(1);

  /** A list that has lost most hosts is believed only after this: mbatchd may be starting. */
  private static final Duration TIME_TO_BELIEVE_AN_EXODUS = Duration.ofHours(1);

  private final Store store;
  private final Clock clock;
  private final LsfNames lsfNames;

  Census(Lsf lsf, Store store, Clock clock) {
    this.store = store;
    this.clock = clock;
    this.lsfNames = new LsfNames(lsf, clock);
  }

  Roster take(Config policy, List<LsfHost> listed, Standings standings) {
    Instant now = clock.instant();
    Map<String, HostIdentity> stored = store.read(tables -> tables.identities().all());
    Map<String, HostIdentity> known = new LinkedHashMap<>();
    standings
        .all()
        .forEach(
            row ->
                known.put(
                    row.name(), stored.getOrDefault(row.name(), HostIdentity.of(row.name(), now))));
    Map<String, String> names =
        lsfNames.find(
            known.values(),
            new HostNames(listed.stream().map(LsfHost::name).toList()),
            policy.names(),
            () -> Set.copyOf(store.read(tables -> tables.judgements().hostsBearingOnClosing())));

    Map<String, List<HostIdentity>> claims =
        known.values().stream()
            .filter(host -> names.containsKey(host.host()))
            .collect(Collectors.groupingBy(host -> requireNonNull(names.get(host.host()))));
    Map<String, Claimants> claimants = new HashMap<>();
    claims.forEach((name, hosts) -> claimants.put(name, settle(policy, name, hosts, now)));
    if (claimants.values().stream().anyMatch(Claimants::merged)
        || Renames.follow(
            store, known, names.keySet(), standings, new LinkHistory(policy.links()), now)) {
      standings.reload();
      return take(policy, listed, standings);
    }

    boolean exodus =
        2L * names.size()
            < known.values().stream()
                .filter(host -> host.lsfName() != null && !host.presence().isGone())
                .count();
    Map<String, HostIdentity> next = new HashMap<>();
    for (HostIdentity host : known.values()) {
      HostRow row = standings.row(host.host());
      String name = names.get(host.host());
      next.put(
          host.host(),
          !row.isHeard()
              ? unheard(policy, host, name, now)
              : name == null
                  ? unlisted(policy, host, row, exodus, now)
                  : listed(host.listedAs(name), requireNonNull(claimants.get(name))));
    }
    for (LsfHost host : listed) {
      String name = host.name();
      if (!claimants.containsKey(name) && !next.containsKey(name)) {
        next.put(
            name,
            unheard(policy, stored.getOrDefault(name, HostIdentity.of(name, now)), name, now));
      }
    }
    save(stored, next, now);
    return new Roster(listed, claimants, next);
  }

  /** A host that has gone is looked at again only when another first comes to its name. */
  private Claimants settle(Config policy, String name, List<HostIdentity> hosts, Instant now) {
    List<HostIdentity> there = hosts.stream().filter(host -> !host.presence().isGone()).toList();
    if (hosts.size() == 1) {
      return Claimants.sole(hosts.get(0).host());
    }
    if (there.size() == 1 && name.equals(there.get(0).lsfName()) && !there.get(0).isTwin()) {
      return Claimants.sole(there.get(0).host());
    }
    return store.write(
        tables ->
            Claimants.settle(
                tables,
                name,
                hosts.stream().map(HostIdentity::host).toList(),
                new LinkHistory(policy.links()),
                now));
  }

  private static HostIdentity listed(HostIdentity host, Claimants claimants) {
    if (claimants.holder().equals(host.host())) {
      return host.presence() == Presence.RETIRED ? host.with(Presence.RELISTED) : host;
    }
    return claimants.rivals().contains(host.host()) || host.presence().isGone()
        ? host
        : host.with(Presence.RETIRED);
  }

  private HostIdentity unlisted(
      Config policy, HostIdentity host, HostRow row, boolean exodus, Instant now) {
    Instant since = host.unlistedSince();
    boolean left =
        since != null
            && !host.presence().isGone()
            && (!exodus || since.plus(TIME_TO_BELIEVE_AN_EXODUS).isBefore(now))
            && lsfNames.isDenied(host)
            && isSilent(policy, row, now);
    return left ? host.with(Presence.RETIRED) : host.unlistedAt(now);
  }

  private static HostIdentity unheard(
      Config policy, HostIdentity host, @Nullable String lsfName, Instant now) {
    boolean expected =
        lsfName != null
            && host.since().plus(TIME_TO_REPORT).isAfter(now)
            && policy.closing().hosts().stream().anyMatch(hosts -> hosts.matches(lsfName));
    HostIdentity named = lsfName == null ? host : host.listedAs(lsfName);
    return host.presence().isGone()
        ? named
        : named.with(expected ? Presence.HERE : Presence.OUT_OF_SCOPE);
  }

  private boolean isSilent(Config policy, HostRow row, Instant now) {
    Predicate<Boolean> silent =
        prompt ->
            HostJudge.silence(
                    row.name(),
                    HostEvidence.heard(row.time(), row.received(), prompt),
                    now,
                    policy.host().silentAfter())
                .isPresent();
    return silent.test(false)
        && silent.test(
            store
                .read(tables -> tables.judgements().ofHosts(row.name()))
                .getOrDefault(row.name(), HostAssessment.SOUND)
                .prompt());
  }

  /** A host that a record or {@code forget} has changed meanwhile is left to the next round. */
  private void save(Map<String, HostIdentity> stored, Map<String, HostIdentity> next, Instant now) {
    List<String> changed =
        Stream.concat(stored.keySet().stream(), next.keySet().stream())
            .distinct()
            .filter(host -> !Objects.equals(stored.get(host), next.get(host)))
            .toList();
    if (changed.isEmpty()) {
      return;
    }
    store.update(
        tables -> {
          Map<String, HostIdentity> current = tables.identities().all();
          Set<String> hosts = Set.copyOf(tables.hosts().names());
          Set<String> aliased = new HashSet<>();
          for (String host : changed) {
            HostIdentity was = stored.get(host);
            HostIdentity is = next.get(host);
            if (!Objects.equals(was, current.get(host))) {
              continue;
            }
            if (is != null) {
              tables.identities().put(is);
              log(was == null ? HostIdentity.of(host, now) : was, is, aliased);
            } else if (!hosts.contains(host)) {
              tables.identities().remove(host);
            }
          }
          if (!aliased.isEmpty()) {
            tables.jobs().markStaleSince(Instant.EPOCH, aliased, false);
          }
        });
  }

  private static void log(HostIdentity was, HostIdentity is, Set<String> aliased) {
    String name = is.lsfName();
    if (name != null
        && !name.equals(was.lsfName())
        && new HostNames(List.of(name)).find(is.host()).isEmpty()) {
      LOG.info("LSF lists {} as {}", is.host(), name);
      aliased.add(is.host());
    }
    if (is.presence() == Presence.RETIRED && was.presence() != Presence.RETIRED) {
      LOG.info(
          "{} has retired: {}",
          is.host(),
          is.unlistedSince() == null
              ? "another machine has its name"
              : "it is silent, and LSF does not know it");
    }
  }
}
