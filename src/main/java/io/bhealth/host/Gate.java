package io.bhealth.host;

import io.bhealth.config.Config;
import io.bhealth.config.NamedHosts;
import io.bhealth.config.Policy;
import io.bhealth.judge.CounterJudge;
import io.bhealth.judge.ObservationJudge;
import io.bhealth.model.Bearing;
import io.bhealth.model.Catalogue;
import io.bhealth.model.Counter;
import io.bhealth.model.Finding;
import io.bhealth.model.HostNames;
import io.bhealth.model.Moment;
import io.bhealth.model.Notice;
import io.bhealth.model.Observation;
import io.bhealth.model.ObservedSignal;
import io.bhealth.model.PortStatus;
import io.bhealth.model.Rise;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Turns a job away from a failing host, to buy the poller the time to close it. It never acts on
 * its own: the poller's fresh notice has to say that this host would be closed, under the link
 * rules and limits that the host has itself.
 */
final class Gate {
  static final Duration FRESH_FAILURE = Duration.ofMinutes(1);

  private final Config config;

  Gate(Config config) {
    this.config = config;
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
        .filter(
            notice ->
                Policy.gateHashOf(NamedHosts.with(config, notice.members()))
                    .equals(notice.policy()))
        .flatMap(notice -> worstFailure(state, notice.spent().get(state.host())))
        .map(
            finding ->
                (finding.port() == null ? "" : finding.port().name() + " ") + finding.summary());
  }

  private Optional<Finding> worstFailure(HostState state, @Nullable Moment spent) {
    List<PortStatus> ports = state.links().ports();
    Moment now = state.at();
    List<Finding> findings = state.links().judge(state.host(), now);
    Predicate<Moment> isFresh = at -> now.since(at).compareTo(FRESH_FAILURE) < 0;
    List<Rise> closing = state.recent().stream().filter(Gate::isSurelyItsOwn).toList();
    if (closing.stream().map(Rise::to).anyMatch(isFresh)) {
      findings.addAll(
          new CounterJudge(config.limits())
              .judgeHost(
                  state.host(), ports, closing, now, spent, rise -> isFresh.test(rise.to())));
    }
    findings.addAll(
        new ObservationJudge(config.limits())
            .judgeHost(
                state.host(),
                ports,
                state.observations().current().stream().filter(Gate::isSurelyItsOwn).toList(),
                spent,
                isFresh));
    return findings.stream().filter(Finding::isFailure).min(Finding::worstFirst);
  }

  /**
   * A program's reading may reach back over the outage of a whole switch, and the poller has it
   * before any hook does.
   */
  private static boolean isSurelyItsOwn(Rise rise) {
    return Counter.roleOf(rise.counter()).canClose() && !Counter.isPeriodic(rise.counter());
  }

  /** One workload can make commands time out on many hosts, which only the poller can tell. */
  private static boolean isSurelyItsOwn(Observation one) {
    return !(Catalogue.row(one.signal()) instanceof ObservedSignal row)
        || row.bearing() != Bearing.UNSURE;
  }
}
