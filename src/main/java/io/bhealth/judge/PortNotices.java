package io.bhealth.judge;

import io.bhealth.model.Attribution;
import io.bhealth.model.Finding;
import io.bhealth.model.PortId;
import io.bhealth.model.PortWindow;
import io.bhealth.model.fabric.NoticeStep;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/**
 * What dumps saw of CNPs and marked packets at one of a job's ports. The step has its own window,
 * and is never split by guess.
 */
public record PortNotices(HostRun run, PortWindow port, NoticeStep step) {
  /** Whether the dumps' window holds time before or after the job. */
  public boolean reachesOutside() {
    return step.from().isBefore(run.start()) || step.to().isAfter(run.end());
  }

  /** A rise is held against the job only if the job ran for half of its window. */
  public boolean isMostlyInJob() {
    Instant from = Collections.max(List.of(run.start(), step.from()));
    Instant to = Collections.min(List.of(run.end(), step.to()));
    return Duration.between(from, to)
            .multipliedBy(2)
            .compareTo(Duration.between(step.from(), step.to()))
        >= 0;
  }

  List<Finding> findings(WaitJudge judge) {
    if (!isMostlyInJob()) {
      return List.of();
    }
    return judge.judge(step, port.traffic(), port.load(run.length())).stream()
        .map(
            finding ->
                finding
                    .withMessage(
                        finding.message()
                            + ", between ibdiagnet's dumps"
                            + (reachesOutside() ? ", which reach outside the job" : ""))
                    .at(run.host(), PortId.of(port.status()), null)
                    .inJob(
                        !run.sharedWith().isEmpty()
                            ? Attribution.SHARED
                            : reachesOutside() ? null : Attribution.EXCLUSIVE,
                        null))
        .toList();
  }
}
