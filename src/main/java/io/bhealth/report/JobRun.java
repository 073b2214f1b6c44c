package io.bhealth.report;

import io.bhealth.judge.Dispatch;
import io.bhealth.judge.HostRun;
import io.bhealth.judge.PortNotices;
import io.bhealth.model.Decision;
import io.bhealth.model.Internal;
import io.bhealth.model.Link;
import io.bhealth.model.LinkState;
import io.bhealth.model.PortName;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One dispatch of a job, with what became of it.
 *
 * @param decisions those that name the job, and the openings that followed them, oldest first
 * @param setAside how many of the job's runs were opened by someone who does not own it
 * @param earlierUse whether it ran so long before the latest that it may be another job
 */
public record JobRun(
    Dispatch dispatch,
    List<Decision> decisions,
    int setAside,
    boolean earlierUse,
    Seen seen,
    List<PortNotices> notices) {
  public List<HostRun> refusals() {
    return dispatch.runs().stream().filter(run -> run.state() == HostRun.State.REFUSED).toList();
  }

  /** The longest run on any host: unlike start to end, it does not depend on their clocks. */
  public Duration length() {
    return Collections.max(
        dispatch.runs().stream().map(run -> Duration.between(run.start(), run.end())).toList());
  }

  /** Every port in use, by host and name. */
  public List<JobLink> links() {
    List<JobLink> links = new ArrayList<>();
    dispatch.runs().forEach(run -> run.ports().forEach(port -> links.add(new JobLink(run, port))));
    return links;
  }

  /**
   * The first of the slowest links that lag behind like ones; or else of the compute rails. One
   * that was down is slower than any that was up.
   */
  public Optional<JobLink> slowestLink() {
    List<JobLink> known =
        links().stream()
            .filter(link -> link.link().state().isDown() || link.link().rateGbps() != null)
            .toList();
    Map<PortName, Link> fastest = fastestByName();
    List<JobLink> lagging =
        known.stream()
            .filter(
                link ->
                    link.link().isWorseThan(fastest.getOrDefault(link.port().name(), link.link()))
                        || link.fallsShort())
            .toList();
    return lagging.isEmpty()
        ? known.stream().reduce((best, next) -> best.link().isWorseThan(next.link()) ? next : best)
        : lagging.stream()
            .reduce((slowest, next) -> next.link().isWorseThan(slowest.link()) ? next : slowest);
  }

  /** Like ports have the same name. */
  @Internal
  public Map<PortName, Link> fastestByName() {
    Map<PortName, Link> fastest = new HashMap<>();
    links()
        .forEach(
            link ->
                fastest.merge(
                    link.port().name(),
                    link.link(),
                    (best, next) ->
                        best.isWorseThan(next) || best.state() == LinkState.UNKNOWN ? next : best));
    return fastest;
  }

  /** The highest load on any link, if any is known. */
  public @Nullable Double peakLoad() {
    return links().stream()
        .map(JobLink::load)
        .filter(Objects::nonNull)
        .max(Double::compare)
        .orElse(null);
  }
}
