package io.bhealth.evaluator;

import io.bhealth.judge.Dispatch;
import io.bhealth.judge.HostRun;
import io.bhealth.judge.JobEvidence;
import io.bhealth.judge.JobJudge;
import io.bhealth.model.Finding;
import io.bhealth.model.Internal;
import io.bhealth.model.Unmeasured;
import io.bhealth.store.JobLoader;
import io.bhealth.store.JobRow;
import io.bhealth.store.Tables;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Jobs' findings: judged for the poller to store, and read back for everyone else. */
@Internal
public final class JobFindings {
  /**
   * A job's dispatches, latest first.
   *
   * @param setAside how many of its runs were opened by someone who does not own it
   */
  public record Judged(List<Dispatch> dispatches, int setAside) {}

  private JobFindings() {}

  /** Judges one job of the loader's batch. If that fails, the job is unknown. */
  public static Judged judge(JobLoader loader, JobRow job, JobJudge judge) {
    return attempt(loader, job, judge::judge);
  }

  /** The job with its stored findings. Evidence that no poller has seen yet is judged now. */
  public static Judged read(Tables tables, JobRow job, JobJudge judge) {
    Optional<Map<Long, List<Finding>>> stored =
        Contained.attempt(() -> tables.judgements().of(job), damaged -> Optional.empty());
    if (stored.isEmpty()) {
      return judge(new JobLoader(tables, JobLoader.Depth.TALLIES, List.of(job)), job, judge);
    }
    return attempt(
        new JobLoader(tables, JobLoader.Depth.WINDOWS, List.of(job)),
        job,
        evidence ->
            JobJudge.withFindings(
                evidence, place -> stored.get().getOrDefault((long) place, List.of())));
  }

  private static Judged attempt(
      JobLoader loader, JobRow job, Function<JobEvidence, List<Dispatch>> findings) {
    return Contained.attempt(
        () -> {
          JobEvidence evidence = loader.load(job);
          return new Judged(findings.apply(evidence), evidence.setAside());
        },
        problem -> {
          JobEvidence outline = loader.outline(job);
          String host =
              Optional.ofNullable(problem.host())
                  .or(() -> outline.runs().stream().map(HostRun::host).findFirst())
                  .orElse(null);
          List<Finding> unknown =
              List.of(Unmeasured.NOT_JUDGED.finding(host, null, problem.message()));
          return new Judged(JobJudge.withFindings(outline, place -> unknown), 0);
        });
  }
}
