package io.bhealth.report;

import io.bhealth.evaluator.Contained;
import io.bhealth.judge.Dispatch;
import io.bhealth.judge.HostRun;
import io.bhealth.model.Catalogue;
import io.bhealth.model.Counter;
import io.bhealth.model.Delta;
import io.bhealth.model.PortWindow;
import io.bhealth.model.Rise;
import io.bhealth.model.Sample;
import io.bhealth.store.Tables;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * The RoCE ports whose cable may have harmed a job that has ended, and that ethtool has not read
 * since. A frame that a cable damages makes the next one arrive out of sequence, which hooks do
 * see.
 */
final class AwaitedPorts {
  /** A port that loses packets is read within five minutes, and errors are sent at once. */
  private static final Duration READ_WITHIN = Duration.ofMinutes(7);

  private static final long MORE_THAN_STRAY = 10;

  private AwaitedPorts() {}

  /** Each as {@code n01 mlx5_0/1}. */
  static List<String> of(Tables tables, Dispatch dispatch) {
    return dispatch.runs().stream()
        .filter(run -> run.state() == HostRun.State.ENDED)
        .flatMap(
            run ->
                run.ports().stream()
                    .filter(
                        port ->
                            !port.status().infiniband()
                                && port.deltas().keySet().stream().anyMatch(Counter::isPeriodic))
                    .filter(
                        port ->
                            Contained.attempt(() -> isAwaited(tables, run, port), damaged -> false))
                    .map(port -> run.host() + " " + port.name()))
        .toList();
  }

  private static boolean isAwaited(Tables tables, HostRun run, PortWindow port) {
    Optional<Sample> newest =
        tables.hosts().find(run.host()).flatMap(host -> tables.samples().find(host.newest()));
    boolean read =
        newest.stream()
            .allMatch(
                sample ->
                    sample.at().time().isAfter(run.end().plus(READ_WITHIN))
                        || sample.observations().stream()
                            .anyMatch(
                                one ->
                                    one.isPeriodic()
                                        && port.name().equals(one.port())
                                        && !one.at().time().isBefore(run.end())));
    return !read
        && (port.deltas().getOrDefault(Catalogue.OUT_OF_SEQUENCE, Delta.UNKNOWN).amount() > 0
            || tables
                    .rises()
                    .between(
                        run.host(), run.start().minus(Counter.Role.PHYSICAL.period()), run.end())
                    .stream()
                    .filter(
                        rise ->
                            rise.port().equals(port.name())
                                && Counter.roleOf(rise.counter()) == Counter.Role.PHYSICAL)
                    .mapToLong(Rise::amount)
                    .sum()
                >= MORE_THAN_STRAY);
  }
}
