package io.bhealth.host;

import io.bhealth.config.Config;
import io.bhealth.judge.ObservationJudge;
import io.bhealth.model.Catalogue;
import io.bhealth.model.Limits;
import io.bhealth.model.Moment;
import io.bhealth.model.Observation;
import io.bhealth.model.Rise;
import io.bhealth.model.Severity;
import io.bhealth.model.json.Json;
import io.bhealth.model.json.PortStatusJson;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Says whether a sample between hooks becomes a record. A rise that reaches no limit and can close
 * nothing makes none: the next record's totals carry it, and the poller recovers it with {@link
 * io.bhealth.window.Gaps}.
 */
final class SendRule {
  /** A gauge that has reached a limit has to fall this far for the poller to hear of it early. */
  private static final double HYSTERESIS = 0.05;

  private final Duration heartbeat;
  private final Limits limits;

  SendRule(Config config, String host) {
    this.heartbeat = config.host().heartbeat();
    this.limits = config.limits().on(host);
  }

  boolean isDue(HostState before, HostState after, List<Rise> rises) {
    Moment recordedAt = before.recordedAt();
    return recordedAt == null
        || after.at().since(recordedAt).compareTo(heartbeat) >= 0
        || rises.stream().anyMatch(rise -> RecentRises.cannotWait(rise, after.recent(), limits))
        || before.runs().count() != after.runs().count()
        || after.pace().hasJustFallen(after.at())
        || !ports(before).equals(ports(after))
        || after.links().haveWaitedEnoughAt(after.at())
            != after.links().haveWaitedEnoughAt(recordedAt)
        || hasNews(after.observations())
        || crossedLimit(after.observations());
  }

  /** One of a flood waits for the next record, unless it can close the host. */
  private boolean hasNews(Observations observations) {
    return observations.unrecorded().stream()
        .anyMatch(
            event ->
                Catalogue.canClose(event.signal())
                    || observations.recorded().stream()
                        .noneMatch(
                            told ->
                                told.signal().equals(event.signal())
                                    && Objects.equals(told.port(), event.port())));
  }

  private boolean crossedLimit(Observations observations) {
    Set<String> told = atLimit(observations.recorded(), 0);
    return !told.containsAll(atLimit(observations.current(), 0))
        || !atLimit(observations.current(), HYSTERESIS).containsAll(told);
  }

  /** The gauges that reach a limit, with each reading that wavers raised by a share of itself. */
  private Set<String> atLimit(List<Observation> observations, double share) {
    ObservationJudge judge = new ObservationJudge(limits);
    Set<String> reached = new HashSet<>();
    for (Observation one : observations) {
      Double value = one.value();
      if (value != null) {
        Severity severity =
            judge.severity(
                one.isPeriodic() ? one : one.withValue(value + Math.abs(value) * share),
                observations);
        if (severity != null) {
          reached.add(severity + " " + one.key());
        }
      }
    }
    return reached;
  }

  /**
   * Each port's link, which counters it has, and which are blind. As JSON, since a record's own
   * equals takes tens of milliseconds to link.
   */
  private static List<Object> ports(HostState state) {
    return Json.list(
        state.odometer().sample(state.links().ports(), counter -> true),
        port ->
            List.of(
                PortStatusJson.write(port.status()),
                port.odometer().keySet(),
                port.blindCounters()));
  }
}
