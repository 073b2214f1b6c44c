package io.bhealth.host;

import static java.util.Objects.requireNonNull;

import io.bhealth.judge.CounterJudge;
import io.bhealth.judge.LinkJudge;
import io.bhealth.model.Counter;
import io.bhealth.model.Finding;
import io.bhealth.model.HostNames;
import io.bhealth.model.Limit;
import io.bhealth.model.Limits;
import io.bhealth.model.Moment;
import io.bhealth.model.Notice;
import io.bhealth.model.PortStatus;
import io.bhealth.model.Rise;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Turns a job away from a failing host, to buy the poller the time to close it. It never acts on
 * its own: the poller's fresh notice has to say that this host would be closed.
 */
final class Gate {
  private static final Duration FRESH_FAILURE = Duration.ofMinutes(1);

  private static final int MAX_RECENT = 1000;

  private final Limits limits;

  Gate(Limits limits) {
    this.limits = limits;
  }

  /** The rises that can still add up to a failure. */
  List<Rise> remember(List<Rise> recent, List<Rise> rises, Moment now) {
    List<Rise> kept = new ArrayList<>(recent);
    for (Rise rise : rises) {
      kept.add(
          new Rise(
              rise.port(),
              rise.counter(),
              rise.amount(),
              rise.lowerBound(),
              rise.from(),
              rise.to(),
              rise.load(),
              List.of()));
    }
    kept.removeIf(rise -> !canAddToFailure(rise, now));
    return kept.subList(Math.max(0, kept.size() - MAX_RECENT), kept.size());
  }

  /** The reason to refuse a job now, if any. The notice is fetched only on a failing host. */
  Optional<String> refusal(HostState state, Supplier<Optional<Notice>> notices) {
    if (worstFailure(state, null).isEmpty()) {
      return Optional.empty();
    }
    return notices
        .get()
        .filter(notice -> notice.isFreshAt(state.at().time()))
        .filter(notice -> new HostNames(notice.closable()).find(state.host()).isPresent())
        .flatMap(notice -> worstFailure(state, notice.spent().get(state.host())))
        .map(finding -> requireNonNull(finding.port()).name() + " " + finding.summary());
  }

  private Optional<Finding> worstFailure(HostState state, @Nullable Moment spent) {
    List<PortStatus> ports = state.links().ports();
    List<Finding> findings = new ArrayList<>();
    for (PortStatus port : ports) {
      findings.addAll(LinkJudge.judge(state.host(), port));
    }
    Moment now = state.at();
    Predicate<Rise> isFresh = rise -> now.since(rise.to()).compareTo(FRESH_FAILURE) < 0;
    if (state.recent().stream().anyMatch(isFresh)) {
      findings.addAll(
          new CounterJudge(limits)
              .judgeHost(state.host(), ports, state.recent(), now, spent, isFresh));
    }
    return findings.stream().filter(Finding::isFailure).min(Finding::worstFirst);
  }

  private boolean canAddToFailure(Rise rise, Moment now) {
    Limit limit = limits.counters().get(rise.counter());
    Duration period = Counter.roleOf(rise.counter()).period();
    return limit != null
        && limit.fail() != null
        && now.since(rise.to()).compareTo(period.plus(FRESH_FAILURE)) < 0;
  }
}
