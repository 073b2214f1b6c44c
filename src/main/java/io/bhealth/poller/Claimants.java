package io.bhealth.poller;

import io.bhealth.closing.Closure;
import io.bhealth.closing.ClosureEvent;
import io.bhealth.model.HostIdentity;
import io.bhealth.model.Sample;
import io.bhealth.store.HostMerge;
import io.bhealth.store.HostRow;
import io.bhealth.store.Tables;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The known hosts that come to one name in LSF. Those that are one machine become one host. A
 * machine that has gone gives way. While two that are there cannot be told apart, nothing is done
 * to LSF's host.
 *
 * @param holder the one that is joined to LSF's host
 * @param rivals the other machines that are there
 * @param merged whether hosts were merged, so that they have to be read again
 */
record Claimants(String holder, List<String> rivals, Title title, boolean merged) {
  /** The holder's, to LSF's host. */
  enum Title {
    SURE,
    /** A rival may as well be that host. */
    CONTESTED,
    /**
     * The same, and we closed it for the holder, which passed for the replacement of a rival that
     * was still up.
     */
    USURPED
  }

  private static final Logger LOG = LoggerFactory.getLogger(Claimants.class);

  /** A machine has gone once another with its very name has gone on reporting for this long. */
  private static final Duration OUTLIVED = Duration.ofDays(1);

  private static final Duration OUTLIVED_UNDER_ANOTHER_NAME = Duration.ofHours(1);

  private record Claim(HostRow row, HostIdentity identity, Optional<Sample> newest) {
    String host() {
      return row.name();
    }
  }

  static Claimants sole(String host) {
    return new Claimants(host, List.of(), Title.SURE, false);
  }

  static Claimants settle(
      Tables tables, String lsfName, List<String> hosts, LinkHistory history, Instant now) {
    List<Claim> claims = new ArrayList<>();
    for (HostRow row : tables.hosts().findAll(hosts)) {
      claims.add(
          new Claim(
              row,
              tables
                  .identities()
                  .find(row.name())
                  .orElseGet(() -> HostIdentity.of(row.name(), now)),
              tables.samples().newestOf(row)));
    }
    claims.sort(
        Comparator.comparing((Claim claim) -> claim.row.received())
            .thenComparing(claim -> claim.row.time())
            .reversed());
    List<Claim> there = new ArrayList<>();
    for (Claim claim : claims) {
      for (Claim later : claims.subList(0, claims.indexOf(claim))) {
        if (areOne(later, claim)) {
          return merge(tables, later, claim, history);
        }
      }
      if (!claim.identity.presence().isGone()
          && !isOutlived(claim, claims.get(0))
          && !isRenamed(tables, claim, hosts)) {
        there.add(claim);
      }
    }
    if (there.isEmpty()) {
      return sole(claims.get(0).host());
    }
    Optional<Claim> namesake =
        claims.stream()
            .filter(
                claim ->
                    !claim.identity.isTwin()
                        && claim.identity.ownName().equals(there.get(0).identity.ownName()))
            .findFirst();
    if (there.size() == 1 && there.get(0).identity.isTwin() && namesake.isPresent()) {
      return succeed(tables, there.get(0), namesake.get());
    }
    // A host that has gained a domain does not give way to a stranger that has none.
    List<Claim> exact =
        there.stream().anyMatch(claim -> claim.identity.ownName().equals(lsfName))
            ? there.stream().filter(claim -> claim.identity.hasReportedAs(lsfName)).toList()
            : List.of();
    Claim holder =
        Collections.min(
            exact.isEmpty() ? there : exact,
            Comparator.comparing((Claim claim) -> !claim.row.standing().closure().takesRoom())
                .thenComparing(Claim::host));
    return new Claimants(
        holder.host(),
        there.stream().map(Claim::host).filter(host -> !host.equals(holder.host())).toList(),
        there.size() == 1 || exact.size() == 1
            ? Title.SURE
            : isUsurper(tables, holder, there) ? Title.USURPED : Title.CONTESTED,
        false);
  }

  private static boolean isUsurper(Tables tables, Claim holder, List<Claim> there) {
    Instant booted = holder.row.booted();
    return holder.row.standing().closure() == Closure.OURS
        && there.stream().anyMatch(rival -> rival.row.booted().isBefore(booted))
        && !tables.decisions().since(booted, holder.host(), 1).isEmpty();
  }

  /** Two names of one host in LSF are one machine unless the records say otherwise. */
  private static boolean areOne(Claim later, Claim earlier) {
    if (later.newest.isEmpty() || earlier.newest.isEmpty()) {
      return !earlier.row.isHeard();
    }
    Sample one = later.newest.get();
    Sample other = earlier.newest.get();
    return Machines.areOne(one, other)
        || (!later.identity.ownName().equals(earlier.identity.ownName())
            && !Machines.haveOtherAdapters(one, other)
            && !Machines.areTwo(one, other));
  }

  private static boolean isOutlived(Claim claim, Claim latest) {
    boolean sameName = claim.identity.ownName().equals(latest.identity.ownName());
    return claim
        .row
        .received()
        .plus(sameName ? OUTLIVED : OUTLIVED_UNDER_ANOTHER_NAME)
        .isBefore(latest.row.received());
  }

  /** Whether its adapters have since been reported by a host that is no claimant. */
  private static boolean isRenamed(Tables tables, Claim claim, List<String> claimants) {
    return tables
        .hosts()
        .findAll(tables.cables().hostsClaiming(claim.newest.map(Machines::guids).orElse(Set.of())))
        .stream()
        .anyMatch(
            other ->
                !claimants.contains(other.name())
                    && other.received().isAfter(claim.row.received()));
  }

  /** The name that has been known for longer stays. */
  private static Claimants merge(Tables tables, Claim later, Claim earlier, LinkHistory history) {
    boolean backwards =
        !earlier.row.isHeard()
            || earlier.identity.isTwin()
            || (!later.identity.isTwin()
                && later.identity.since().isBefore(earlier.identity.since()));
    Claim into = backwards ? later : earlier;
    Claimants result = move(tables, backwards ? earlier : later, into, later);
    if (earlier.newest.isPresent() && later.newest.isPresent()) {
      history.carryOver(tables, into.host(), earlier.newest.get());
    }
    return result;
  }

  /**
   * The name passes to the machine that is left, and what the other counted is not held against it.
   */
  private static Claimants succeed(Tables tables, Claim twin, Claim gone) {
    Claimants result = move(tables, twin, gone, twin);
    gone.newest.ifPresent(
        last ->
            Standings.execute(
                tables,
                gone.host(),
                new ClosureEvent.ExemptionEnded(gone.row.received(), last.at())));
    return result;
  }

  private static Claimants move(Tables tables, Claim from, Claim into, Claim current) {
    HostMerge.merge(tables, from.row, into.row, current.host().equals(from.host()));
    tables
        .identities()
        .put(
            into.identity
                .callingItself(from.identity.ownName())
                .callingItself(current.identity.ownName())
                .with(current.identity.presence()));
    LOG.info("{} is {}: they are one host from now on", from.host(), into.host());
    return new Claimants(into.host(), List.of(), Title.SURE, true);
  }
}
