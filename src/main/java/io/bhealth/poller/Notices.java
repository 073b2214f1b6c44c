package io.bhealth.poller;

import io.bhealth.closing.Closure;
import io.bhealth.closing.Guard;
import io.bhealth.config.Config;
import io.bhealth.config.LiveConfig;
import io.bhealth.config.NamedHosts;
import io.bhealth.config.Policy;
import io.bhealth.judge.CounterJudge;
import io.bhealth.model.Exemption;
import io.bhealth.model.LsfHost;
import io.bhealth.model.Moment;
import io.bhealth.model.Notice;
import io.bhealth.spool.Spool;
import io.bhealth.store.HostRow;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Tells the hosts' gates which of them would be closed if they failed, and under what rules. */
final class Notices {
  private record Draft(Config policy, Notice notice) {}

  private final LiveConfig live;
  private final Clock clock;
  private volatile @Nullable Draft newest;
  private @Nullable Notice written;

  Notices(LiveConfig live, Clock clock) {
    this.live = live;
    this.clock = clock;
  }

  /** Puts the newest notice in the spool. It is a task of its own, since the spool may hang. */
  void publish(Spool spool, Runnable confirmLead) throws IOException {
    Notice notice = current().orElse(null);
    if (notice != null && !notice.equals(written)) {
      confirmLead.run();
      spool.writeNotice(notice);
      written = notice;
    }
  }

  /** Empty until a round has ended. */
  Optional<Notice> current() {
    Draft draft = newest;
    Config policy = live.get();
    // The first round under a new policy may be slow, and no gate may go by the old one till then.
    if (draft != null && !draft.policy().equals(policy)) {
      draft = of(policy, draft.notice().written(), List.of(), Map.of());
    }
    return Optional.ofNullable(draft).map(Draft::notice);
  }

  /** For when the poller can close no host. */
  void withdraw(Config policy) {
    newest = of(policy, clock.instant(), List.of(), Map.of());
  }

  /**
   * Drafts the notice at the end of a round, without the hosts that it spares.
   *
   * @param excused by host, until when on its clock an incident accounts for its rises
   */
  void draft(
      Config policy,
      Roster roster,
      Standings standings,
      List<Exemption> exemptions,
      Map<String, Instant> excused,
      boolean canClose,
      Predicate<String> spared) {
    Instant now = clock.instant();
    List<String> closable = new ArrayList<>();
    Map<String, Moment> spent = new TreeMap<>();
    for (LsfHost host : roster.unheard()) {
      boolean exempt = Guard.isExempt(exemptions, host.name(), host.name(), now);
      if (canClose
          && Guard.of(Closure.NONE, host.isOpen(), exempt) == Guard.NONE
          && policy.closing().enforcesOn(host.name())) {
        closable.add(host.name());
      }
    }
    roster
        .joined()
        .forEach(
            (name, listed) -> {
              HostRow host = standings.row(name);
              String ownName = roster.identity(name).ownName();
              boolean exempt = Guard.isExempt(exemptions, name, listed.name(), now);
              Guard guard = Guard.of(host.standing().closure(), listed.isOpen(), exempt);
              // A job may already be on its way to a host that we have just closed.
              if (canClose
                  && (guard == Guard.NONE || guard == Guard.CLOSED_BY_US)
                  && !spared.test(name)
                  && roster.isCertain(name)
                  && policy.closing().enforcesOn(name, listed.name())) {
                closable.add(ownName);
              }
              // Also for a host that we would not close: another checker may, by `check --nhc`.
              Moment until = later(host.standing().spent().rises(), excused.get(name));
              if (until != null && until.time().plus(CounterJudge.MEMORY).isAfter(host.time())) {
                spent.put(ownName, until);
              }
            });
    newest = of(policy, now, closable, spent);
  }

  /** A moment of no boot goes by the host's clock alone. */
  private static @Nullable Moment later(@Nullable Moment spent, @Nullable Instant excused) {
    return excused == null || (spent != null && spent.time().isAfter(excused))
        ? spent
        : new Moment("none", Duration.ZERO, excused);
  }

  private static Draft of(
      Config policy, Instant time, List<String> closable, Map<String, Moment> spent) {
    return new Draft(
        policy,
        new Notice(
            time, closable, spent, Policy.gateHashOf(policy), NamedHosts.membersInRules(policy)));
  }
}
