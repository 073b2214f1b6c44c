package io.bhealth.judge;

import static java.util.Objects.requireNonNull;

import io.bhealth.model.Counter;
import io.bhealth.model.Decision;
import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.Moment;
import io.bhealth.model.PortId;
import io.bhealth.model.Rise;
import io.bhealth.model.fabric.CableStep;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/**
 * A link goes down untidily, so a host counts a flap and often errors when its switch restarts.
 * Once a sweep has shown the restart, what the port counted as its link fell is no evidence against
 * the host, even on a switch with too few hosts for an incident. Errors in any other step still
 * are.
 */
public final class RestartExcuse {
  private RestartExcuse() {}

  /** The host's rises, without those that a restart accounts for. */
  static List<Rise> unexplained(HostEvidence host) {
    List<Rise> falls =
        host.rises().stream()
            .filter(rise -> rise.counter().equals(Counter.LINK_DOWNED))
            .filter(rise -> restarts(host).anyMatch(step -> covers(step, rise, host)))
            .toList();
    return host.rises().stream()
        .filter(
            rise ->
                falls.stream()
                    .noneMatch(
                        fall -> fall.port().equals(rise.port()) && fall.to().equals(rise.to())))
        .toList();
  }

  /**
   * Whether a host was closed as its switch restarted, for a down link and its counters alone.
   *
   * @param oldest an earlier restart does not count
   */
  public static boolean accountsFor(Decision closure, HostEvidence host, Instant oldest) {
    List<FindingKind> causes = closure.findings().stream().map(Finding::kind).toList();
    return causes.contains(FindingKind.LINK_DOWN)
        && !causes.contains(FindingKind.LINK_DEGRADED)
        && restarts(host)
            .anyMatch(
                step -> {
                  Instant since = requireNonNull(step.restartedAfter());
                  return since.isAfter(oldest)
                      && closure.time().isAfter(since)
                      && closure.time().isBefore(step.to());
                });
  }

  private static Stream<CableStep> restarts(HostEvidence host) {
    return host.switchEnd().steps().stream().filter(step -> step.restartedAfter() != null);
  }

  private static boolean covers(CableStep restart, Rise rise, HostEvidence host) {
    PortId cabled = requireNonNull(restart.host()).port();
    Moment clock = host.newest().at();
    Duration ahead = Duration.between(host.heard(), clock.time());
    return (cabled == null || cabled.name().equals(rise.port()))
        && rise.to().onClockOf(clock).minus(ahead).isAfter(requireNonNull(restart.restartedAfter()))
        && rise.from().onClockOf(clock).minus(ahead).isBefore(restart.to());
  }
}
