package io.bhealth.judge;

import io.bhealth.model.Finding;
import io.bhealth.model.IncidentPart;
import io.bhealth.model.Internal;
import io.bhealth.model.JobId;
import io.bhealth.model.Unmeasured;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All that the evaluator says of a host. Silence is left out, since it needs no evidence to begin.
 *
 * @param prompt whether its newest sample is known to have come at once, however old its date
 * @param verifiedFor the length of the verification that vouches for a host that we have closed
 * @param obstacle what keeps its latest verification from doing so
 * @param closureExcused whether an incident or a switch's restart accounts for every cause of our
 *     closure
 * @param part null unless its faults, or our closure, are an incident's
 */
@Internal
public record HostAssessment(
    HostHealth health,
    boolean prompt,
    @Nullable Duration verifiedFor,
    @Nullable String obstacle,
    boolean closureExcused,
    @Nullable IncidentPart part) {

  public static final HostAssessment SOUND = of(List.of());

  public static HostAssessment unknown(String host, String why) {
    return of(List.of(Unmeasured.NOT_JUDGED.finding(host, null, why)));
  }

  private static HostAssessment of(List<Finding> findings) {
    return new HostAssessment(
        new HostHealth(List.of(), findings, List.of(), List.of()), false, null, null, false, null);
  }

  /** A host whose evidence could not be judged is neither closed nor opened. */
  public boolean known() {
    return health.findings().stream().noneMatch(Unmeasured.NOT_JUDGED::explains);
  }

  /** Whether a closing round has to know of it. */
  public boolean bearsOnClosing() {
    return !health.failures().isEmpty()
        || !health.spentFaults().isEmpty()
        || !known()
        || part != null;
  }

  public HostAssessment plus(Finding finding) {
    return new HostAssessment(
        health.plus(List.of(finding)), prompt, verifiedFor, obstacle, closureExcused, part);
  }

  /** Without the findings that rest on rises. */
  public HostAssessment ofLinksAlone() {
    List<Finding> links = health.findings().stream().filter(Finding::isState).toList();
    return new HostAssessment(
        new HostHealth(health.ports(), links, health.spentFaults(), health.jobs()),
        prompt,
        null,
        obstacle,
        false,
        part);
  }

  public HostAssessment withoutJobs(Set<JobId> ended) {
    List<JobId> jobs = health.jobs().stream().filter(job -> !ended.contains(job)).toList();
    return new HostAssessment(
        new HostHealth(health.ports(), health.findings(), health.spentFaults(), jobs),
        prompt,
        verifiedFor,
        obstacle,
        closureExcused,
        part);
  }
}
