package io.bhealth.poller;

import static java.util.Objects.requireNonNull;

import io.bhealth.judge.CableJudge;
import io.bhealth.judge.CounterJudge;
import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.Labels;
import io.bhealth.model.LinkState;
import io.bhealth.model.fabric.CableStep;
import io.bhealth.model.fabric.FabricEnd;
import io.bhealth.model.fabric.Sweep;
import io.bhealth.store.Tables;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Raises an alert when a link between switches begins to fail or to run slow. Such a link closes no
 * host, so the alert is all that anyone hears of it. Congestion raises none.
 */
final class UplinkWatch {
  /** A fault that has been off the list of bad links for this long is a new one when it returns. */
  private static final Duration EPISODE = Duration.ofHours(1);

  private UplinkWatch() {}

  /** Call once the later sweep's steps are stored, and before it is marked as examined. */
  static void look(Tables tables, CableJudge judge, Instant earlierSweep, Instant sweep) {
    List<CableStep> steps =
        tables.cables().stepsBetweenSwitches(sweep.minus(CounterJudge.MEMORY), sweep);
    List<CableStep> atSweep = steps.stream().filter(step -> step.to().equals(sweep)).toList();
    tables
        .linkAlerts()
        .prolong(
            judge.standing(atSweep, steps).stream().map(UplinkWatch::identity).toList(), sweep);
    endEpisodes(tables, Collections.min(List.of(earlierSweep, sweep.minus(EPISODE))), sweep);

    List<Finding> findings = new ArrayList<>(judge.rises(steps, sweep::equals));
    atSweep.forEach(step -> findings.addAll(judge.link(step)));
    findings.sort(Finding::worstFirst);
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

  /** A link that was down or slow, and that the sweep did not reach, is not known to be mended. */
  private static void endEpisodes(Tables tables, Instant unseenSince, Instant time) {
    List<String> ending = tables.linkAlerts().unseenSince(unseenSince);
    if (ending.isEmpty()) {
      return;
    }
    Sweep sweep = tables.sweeps().load(tables.sweeps().nextToExamine().orElseThrow());
    tables
        .linkAlerts()
        .prolong(
            sweep.ports().values().stream()
                .filter(port -> port.port().link().state() == LinkState.UNKNOWN)
                .flatMap(
                    port ->
                        Stream.of(FindingKind.values())
                            .filter(FindingKind::isLinkState)
                            .map(kind -> identity(port.end(), kind)))
                .filter(Set.copyOf(ending)::contains)
                .toList(),
            time);
    tables.linkAlerts().forgetUnseenSince(unseenSince);
  }

  private static String identity(Finding finding) {
    return identity(requireNonNull(finding.cable()).identity(), finding.kind());
  }

  private static String identity(FabricEnd cable, FindingKind kind) {
    return cable.node() + "/" + cable.port() + " " + Labels.of(kind);
  }
}
