package io.bhealth.closing;

import io.bhealth.model.ClosingPolicy;
import io.bhealth.model.Decision;
import io.bhealth.model.Finding;
import io.bhealth.model.IncidentPart;
import io.bhealth.model.Internal;
import io.bhealth.model.NaturalOrder;
import io.bhealth.model.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The closing policy.
 *
 * <p>A failure closes a host that LSF shows as open, unless the host is exempt. No more than the
 * cap are closed at once, worst first, and the rest are held. Where the policy does not enforce,
 * the decision is would-close. Both are recorded once for as long as the failure stands. Someone
 * else's closure, or a status that could hide one, changes nothing. A host closed for down links
 * alone is opened when they have been back for ten minutes. Any host that we closed is opened when
 * a verification vouches for it, or when a person asks.
 *
 * <p>An incident's hosts come last, and are opened as soon as their links are back. While they are
 * coming back, no more of them are closed. Any that took more than the incidents' share, before the
 * incident was known, are opened again.
 */
public final class Decider {
  public static final Duration SETTLING = Duration.ofMinutes(10);

  private static final int JOBS_IN_A_COMMENT = 3;

  private final ClosingPolicy policy;

  public Decider(ClosingPolicy policy) {
    this.policy = policy;
  }

  /**
   * Decides on the hosts that fail or that we have closed.
   *
   * @param closed how many hosts take room under the cap now
   */
  public List<Decision> decide(Instant now, List<HostCase> cases, int closed, int clusterSize) {
    return decide(now, cases, new Room(policy, clusterSize, closed), Map.of());
  }

  /**
   * The same, with the groups' caps, and where commands have failed on some hosts.
   *
   * @param stuck those hosts, which come after all others, and in the order of their numbers
   */
  @Internal
  public List<Decision> decide(
      Instant now, List<HostCase> cases, Room room, Map<String, Long> stuck) {
    Comparator<String> queue = Comparator.comparing(host -> stuck.getOrDefault(host, 0L));
    List<Decision> decisions = new ArrayList<>();
    for (HostCase host : cases) {
      if (mayReopen(host)) {
        reasonToReopen(host, room)
            .ifPresent(
                reason ->
                    decisions.add(
                        new Decision(
                            now,
                            host.host(),
                            Decision.Action.OPEN,
                            reason,
                            List.of(),
                            List.of(),
                            host.incident())));
      }
    }

    List<HostCase> failing =
        cases.stream()
            .filter(host -> host.callsForClosing() && !host.isAt(IncidentPart.Stage.RETURNING))
            .sorted(
                Comparator.comparing(HostCase::host, queue)
                    .thenComparing(host -> host.part() != null)
                    .thenComparing(host -> host.failures().get(0), Finding::worstFirst)
                    .thenComparing(HostCase::host, NaturalOrder::compare))
            .toList();
    failing.stream().filter(this::isRehearsed).forEach(host -> room.count(host.host(), false));
    for (HostCase host : failing) {
      if (isRehearsed(host)) {
        continue;
      }
      boolean enforced = isEnforced(host);
      Optional<String> lack = room.lack(host.host(), enforced);
      if (lack.isEmpty()) {
        room.count(host.host(), enforced);
        decisions.add(
            decision(
                now, host, enforced ? Decision.Action.CLOSE : Decision.Action.WOULD_CLOSE, ""));
      } else if (host.standing().episode() != Decision.Action.HOLD) {
        decisions.add(decision(now, host, Decision.Action.HOLD, " - " + lack.get() + " reached"));
      }
    }
    decisions.sort(Comparator.comparing(Decision::host, queue));
    return decisions;
  }

  private boolean isEnforced(HostCase host) {
    return policy.enforcesOn(host.host(), host.lsf().name());
  }

  private boolean isRehearsed(HostCase host) {
    return host.standing().episode() == Decision.Action.WOULD_CLOSE && !isEnforced(host);
  }

  private boolean mayReopen(HostCase host) {
    return (host.request() != null || (policy.reopens(host.host()) && isEnforced(host)))
        && host.lsf().isClosedByAdministrator()
        && host.standing().closure() == Closure.OURS;
  }

  private static Optional<String> reasonToReopen(HostCase host, Room room) {
    boolean cleared = host.standing().linkDownOnly() && host.failures().isEmpty();
    if (host.request() != null) {
      return Optional.of(
          Opening.BY_A_PERSON.reason(host.request().author() + ": " + host.request().reason()));
    } else if (host.namesake()) {
      return Optional.of(Opening.NAMESAKE.reason(""));
    } else if (host.verifiedFor() != null) {
      return Optional.of(Opening.VERIFIED.reason(Words.duration(host.verifiedFor())));
    } else if (cleared && host.isAt(IncidentPart.Stage.BACK)) {
      return Optional.of(Opening.INCIDENT_OVER.reason(String.valueOf(host.incident())));
    } else if (cleared && host.linksGoodFor().compareTo(SETTLING) >= 0) {
      return Optional.of(Opening.LINKS_BACK.reason(Words.duration(host.linksGoodFor())));
    }
    return host.standing().linkDownOnly()
            && host.isAt(IncidentPart.Stage.OUT)
            && room.releaseIfOverShare(host.host())
        ? Optional.of(
            Opening.OVER_THE_SHARE.reason(host.incident() + " must leave room under the cap"))
        : Optional.empty();
  }

  /** The reason reads {@code mlx5_0/1 200 Gb/s expected 400 - job 4711}. */
  private static Decision decision(
      Instant now, HostCase host, Decision.Action action, String suffix) {
    StringBuilder reason = new StringBuilder(brief(host.failures()));
    if (host.part() != null) {
      reason.append(" - incident ").append(host.incident());
    }
    if (!host.jobs().isEmpty()) {
      reason.append(host.jobs().size() == 1 ? " - job" : " - jobs");
      host.jobs().stream().limit(JOBS_IN_A_COMMENT).forEach(job -> reason.append(' ').append(job));
    }
    return new Decision(
        now, host.host(), action, reason + suffix, host.failures(), host.jobs(), host.incident());
  }

  static String brief(List<Finding> failures) {
    Finding worst = failures.get(0);
    StringBuilder reason =
        new StringBuilder(worst.port() == null ? "" : worst.port().name() + " ")
            .append(worst.summary());
    if (worst.cable() != null) {
      reason.append(" at ").append(worst.cable());
    }
    if (failures.size() > 1) {
      reason.append(" and ").append(failures.size() - 1).append(" more");
    }
    return reason.toString();
  }
}
