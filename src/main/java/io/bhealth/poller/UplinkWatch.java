package io.bhealth.poller;

import static java.util.Objects.requireNonNull;

import io.bhealth.judge.CableJudge;
import io.bhealth.judge.CounterJudge;
import io.bhealth.model.Finding;
import io.bhealth.model.Labels;
import io.bhealth.model.fabric.Cable;
import io.bhealth.model.fabric.CableStep;
import io.bhealth.model.fabric.FabricEnd;
import io.bhealth.store.Tables;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Raises an alert when a link between switches begins to fail or to run slow. Such a link closes no
 * host, so the alert is all that anyone hears of it. Congestion raises none.
 */
final class UplinkWatch {
  /** A fault that has been absent from sweeps for this long is a new one when it returns. */
  private static final Duration EPISODE = Duration.ofHours(1);

  private UplinkWatch() {}

  /** Call once the later sweep's steps are stored. */
  static void look(Tables tables, CableJudge judge, Instant earlierSweep, Instant sweep) {
    List<CableStep> steps =
        tables.cables().stepsBetweenSwitches(sweep.minus(CounterJudge.MEMORY), sweep);
    List<Finding> findings = new ArrayList<>(judge.rises(steps, sweep::equals));
    steps.stream()
        .filter(step -> step.to().equals(sweep))
        .forEach(step -> findings.addAll(judge.link(step)));
    findings.sort(Finding::worstFirst);

    tables
        .linkAlerts()
        .forgetUnseenSince(Collections.min(List.of(earlierSweep, sweep.minus(EPISODE))));
    List<Finding> news = new ArrayList<>();
    for (Finding finding : findings) {
      if ((finding.isFailure() || finding.kind().isLinkState())
          && tables.linkAlerts().see(identity(finding), sweep)) {
        news.add(finding);
      }
    }
    if (!news.isEmpty()) {
      tables.linkAlerts().add(sweep, news);
    }
  }

  /** The same from either end of the cable. */
  private static String identity(Finding finding) {
    Cable cable = requireNonNull(finding.cable());
    FabricEnd end =
        Collections.min(List.of(cable.switchPort().end(), requireNonNull(cable.farSwitch()).end()));
    return end.node() + "/" + end.port() + " " + Labels.of(finding.kind());
  }
}
