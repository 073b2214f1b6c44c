package io.bhealth.judge;

import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.Internal;
import io.bhealth.model.JobId;
import io.bhealth.model.LsfJob;
import io.bhealth.model.OtherCause;
import io.bhealth.model.Verdict;
import io.bhealth.model.Weight;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One dispatch of a job, judged.
 *
 * @param runs one for each host that sent a record, in order of name
 * @param missingHosts those that LSF names and that sent none
 * @param findings the weightiest first
 */
public record Dispatch(
    JobId id,
    @Nullable LsfJob lsf,
    Verdict verdict,
    List<Finding> findings,
    List<HostRun> runs,
    List<String> missingHosts) {

  public Instant start() {
    return runs.stream().map(HostRun::start).min(Comparator.naturalOrder()).orElseThrow();
  }

  /** The last time that any host measured. */
  public Instant end() {
    return runs.stream().map(HostRun::end).max(Comparator.naturalOrder()).orElseThrow();
  }

  public boolean isRunning() {
    return runs.stream().anyMatch(run -> run.state() == HostRun.State.RUNNING);
  }

  @Internal
  public boolean wasRefused() {
    return runs.stream().anyMatch(run -> run.state() == HostRun.State.REFUSED);
  }

  /** The finding that its answer, its row in a list and its first advice name. */
  @Internal
  public Optional<Finding> lead() {
    return findings.stream()
        .filter(finding -> !wasRefused() || finding.kind() == FindingKind.REFUSED)
        .findFirst();
  }

  @Internal
  public Weight weight() {
    return lead().map(Finding::weight).orElse(Weight.NOTHING);
  }

  /** Of a job's dispatches, latest first: the place of the one that its answer is about. */
  @Internal
  public static int mostTelling(List<Dispatch> dispatches) {
    int telling = 0;
    for (int place = 1; place < dispatches.size(); place++) {
      Weight weight = dispatches.get(place).weight();
      if (!dispatches.get(place).wasRefused()
          && weight.compareTo(dispatches.get(telling).weight()) < 0) {
        telling = place;
      }
    }
    return telling;
  }

  /** Oldest first. */
  @Internal
  public List<OtherCause> otherCauses() {
    return runs.stream()
        .flatMap(run -> run.otherCauses().stream())
        .sorted(Comparator.comparing(OtherCause::time))
        .toList();
  }

  @Internal
  public List<OtherCause> reboots() {
    return otherCauses().stream().filter(cause -> cause.kind() == OtherCause.Kind.REBOOT).toList();
  }

  /**
   * What the kernel logs tell that the job may have died of: the first of those near its end, or
   * else the last.
   */
  @Internal
  public Optional<OtherCause> likeliestCause() {
    List<OtherCause> causes = otherCauses().stream().filter(OtherCause::endsProcesses).toList();
    return causes.stream()
        .filter(this::isNearTheEnd)
        .min(Comparator.comparing(OtherCause::shared))
        .or(() -> causes.stream().reduce((earlier, later) -> later));
  }

  @Internal
  public boolean isNearTheEnd(OtherCause cause) {
    return cause.time().plus(Weighing.TIME_TO_FAIL).isAfter(end());
  }

  public int hostCount() {
    return runs.size() + missingHosts.size();
  }
}
