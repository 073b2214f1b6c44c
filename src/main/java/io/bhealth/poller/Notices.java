package io.bhealth.poller;

import io.bhealth.closing.Closure;
import io.bhealth.closing.Standing;
import io.bhealth.judge.CounterJudge;
import io.bhealth.model.ClosingPolicy;
import io.bhealth.model.Exemption;
import io.bhealth.model.LsfHost;
import io.bhealth.model.Moment;
import io.bhealth.model.Notice;
import io.bhealth.spool.Spool;
import io.bhealth.store.HostRow;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Tells the hosts' gates which of them would be closed if they failed. */
final class Notices {
  private final ClosingPolicy policy;
  private final Spool spool;
  private final AtomicReference<@Nullable Notice> unwritten = new AtomicReference<>();

  Notices(ClosingPolicy policy, Spool spool) {
    this.policy = policy;
    this.spool = spool;
  }

  /** Puts the newest notice in the spool. It is a duty of its own, since the spool may hang. */
  void publish(Runnable confirmLead) throws IOException {
    Notice notice = unwritten.get();
    if (notice != null) {
      confirmLead.run();
      spool.writeNotice(notice);
      unwritten.compareAndSet(notice, null);
    }
  }

  /** For when the poller cannot close any host. */
  void withdraw(Instant now) {
    unwritten.set(new Notice(now, List.of(), Map.of()));
  }

  /**
   * Makes the notice for the end of a round.
   *
   * @param openedWithFault the hosts that a person opened with a link fault that still stands
   */
  void write(
      Instant now,
      Roster roster,
      List<HostRow> known,
      List<Exemption> exemptions,
      Set<String> openedWithFault) {
    if (closedByUs(known, roster) >= policy.cap(roster.cluster().size())) {
      withdraw(now);
      return;
    }
    List<LsfHost> closable =
        new ArrayList<>(roster.unheard().stream().filter(LsfHost::isOpen).toList());
    Map<String, Moment> spent = new TreeMap<>();
    for (HostRow host : known) {
      LsfHost listed = roster.joined().get(host.name());
      Standing standing = host.standing();
      boolean notExempt =
          exemptions.stream().noneMatch(exemption -> exemption.covers(host.name(), now));
      if (listed != null
          && notExempt
          && !openedWithFault.contains(host.name())
          && (listed.isOpen() || standing.closure() == Closure.OURS)) {
        closable.add(listed);
        Moment until = standing.spent().rises();
        if (until != null && until.time().plus(CounterJudge.MEMORY).isAfter(host.time())) {
          spent.put(host.name(), until);
        }
      }
    }
    List<String> names =
        closable.stream()
            .map(LsfHost::name)
            .filter(
                name ->
                    policy.enforcesOn(name)
                        && exemptions.stream().noneMatch(exemption -> exemption.covers(name, now)))
            .toList();
    unwritten.set(new Notice(now, names, spent));
  }

  /** A host that has left the cluster takes no room. */
  static int closedByUs(List<HostRow> known, Roster roster) {
    return (int)
        known.stream()
            .filter(
                host ->
                    host.standing().closure().takesRoom()
                        && roster.joined().containsKey(host.name()))
            .count();
  }
}
