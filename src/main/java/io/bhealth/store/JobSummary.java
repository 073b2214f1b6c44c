package io.bhealth.store;

import io.bhealth.judge.Dispatch;
import io.bhealth.model.Bearing;
import io.bhealth.model.Finding;
import io.bhealth.model.Internal;
import io.bhealth.model.JobId;
import io.bhealth.model.Labels;
import io.bhealth.model.LsfJob;
import io.bhealth.model.Verdict;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A job's latest dispatch as lists show it.
 *
 * @param headline the finding that its answer names, in a few words
 * @param outcome the word that lists show: the verdict, that of an earlier run which says more, or
 *     {@code refused}
 */
public record JobSummary(
    JobId id,
    @Nullable String user,
    @Nullable String queue,
    @Nullable String name,
    @Nullable String status,
    Verdict verdict,
    boolean running,
    Instant start,
    Instant end,
    int hostCount,
    @Nullable String headline,
    @Internal String outcome) {
  @Internal public static final String REFUSED = "refused";

  /** Of a job that was not refused, and whose earlier runs say no more. */
  public JobSummary(
      JobId id,
      @Nullable String user,
      @Nullable String queue,
      @Nullable String name,
      @Nullable String status,
      Verdict verdict,
      boolean running,
      Instant start,
      Instant end,
      int hostCount,
      @Nullable String headline) {
    this(
        id,
        user,
        queue,
        name,
        status,
        verdict,
        running,
        start,
        end,
        hostCount,
        headline,
        Labels.of(verdict));
  }

  public static JobSummary of(Dispatch dispatch) {
    return of(List.of(dispatch));
  }

  /** The dispatches come latest first. */
  @Internal
  public static JobSummary of(List<Dispatch> dispatches) {
    Dispatch latest = dispatches.get(0);
    int place = Dispatch.mostTelling(dispatches);
    Dispatch telling = dispatches.get(place);
    LsfJob lsf = latest.lsf();
    return new JobSummary(
        latest.id(),
        lsf == null ? null : lsf.user(),
        lsf == null ? null : lsf.queue(),
        lsf == null ? null : lsf.name(),
        lsf == null ? null : lsf.status(),
        latest.verdict(),
        latest.isRunning(),
        latest.start(),
        latest.end(),
        latest.hostCount(),
        telling
            .lead()
            .map(
                lead ->
                    (place == 0 ? "" : "earlier run (--run " + (place + 1) + "): ")
                        + headline(lead))
            .orElse(null),
        telling.wasRefused() ? REFUSED : Labels.of(telling.verdict()));
  }

  /** The verdict of the run that speaks for the job. */
  @Internal
  public Verdict listedVerdict() {
    return listed(verdict, outcome);
  }

  static Verdict listed(Verdict verdict, String outcome) {
    return outcome.equals(REFUSED) ? verdict : Labels.parse(Verdict.class, outcome);
  }

  /** The worst of its elements'. As in a job, idle means that all of it was. */
  @Internal
  public static Verdict verdictOfArray(Set<Verdict> elements) {
    Verdict worst = Collections.min(elements);
    return worst == Verdict.IDLE && elements.contains(Verdict.CLEAN) ? Verdict.CLEAN : worst;
  }

  private static String headline(Finding lead) {
    return ((lead.host() == null && lead.cable() == null) ? "" : lead.place() + " ")
        + lead.summary()
        + (lead.bearing() == Bearing.UNUSED_PORT ? ", unused by the job" : "");
  }
}
