package io.bhealth.report;

import io.bhealth.judge.Dispatch;
import io.bhealth.model.Decision;
import io.bhealth.model.Internal;
import io.bhealth.model.Verdict;
import io.bhealth.store.JobSummaries;
import io.bhealth.store.JobSummary;
import java.time.Instant;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What a job id turns out to name. */
public sealed interface JobAnswer {
  /**
   * One job, or one element of an array.
   *
   * @param earlier its earlier dispatches, then earlier uses of its id, latest first
   * @param failingHosts how the hosts with a failure in the latest run stand now
   */
  record Single(JobRun latest, List<JobRun> earlier, Map<String, HostStanding> failingHosts)
      implements JobAnswer {
    /** Latest first. */
    public List<JobRun> runs() {
      return Stream.concat(Stream.of(latest), earlier.stream()).toList();
    }

    /** One run as if it were the job's last. The latest is 1, and stands for the whole job. */
    @Internal
    public Single only(int run) {
      return run == 1 ? this : new Single(runs().get(run - 1), List.of(), Map.of());
    }

    /** The dispatches of the latest use of its id, latest first. */
    @Internal
    public List<Dispatch> dispatches() {
      return Stream.concat(Stream.of(latest), earlier.stream().filter(run -> !run.earlierUse()))
          .map(JobRun::dispatch)
          .toList();
    }

    @Internal
    public JobSummary summary() {
      return JobSummary.of(dispatches());
    }

    /** The run that its answer is about. */
    @Internal
    public JobRun mostTelling() {
      return runs().get(Dispatch.mostTelling(dispatches()));
    }
  }

  /**
   * An array's elements in order, by the run that speaks for each.
   *
   * @param findings worst first
   * @param leftOut how many stored jobs belong to earlier uses of the id
   * @param swept whether sweeps cover any of its time
   * @param decisions those on faults that its elements met, oldest first
   * @param failingHosts how the hosts on which an element met a failure stand now
   */
  record Array(
      long id,
      List<JobSummary> elements,
      List<JobSummaries.Touch> findings,
      int leftOut,
      boolean swept,
      @Internal List<Decision> decisions,
      @Internal Map<String, HostStanding> failingHosts)
      implements JobAnswer {

    /** Of an array that led to no decision. */
    public Array(
        long id,
        List<JobSummary> elements,
        List<JobSummaries.Touch> findings,
        int leftOut,
        boolean swept) {
      this(id, elements, findings, leftOut, swept, List.of(), Map.of());
    }

    Array with(List<Decision> done, Map<String, HostStanding> standings) {
      return new Array(id, elements, findings, leftOut, swept, done, standings);
    }

    /** The first that applies. As in a job, idle means that all of it was. */
    public Verdict verdict() {
      return JobSummary.verdictOfArray(counts().keySet());
    }

    /** The number of elements with each verdict that occurs, worst first. */
    public Map<Verdict, Integer> counts() {
      Map<Verdict, Integer> counts = new EnumMap<>(Verdict.class);
      elements.forEach(element -> counts.merge(element.listedVerdict(), 1, Integer::sum));
      return counts;
    }

    public boolean isRunning() {
      return elements.stream().anyMatch(JobSummary::running);
    }

    public Instant start() {
      return Collections.min(elements.stream().map(JobSummary::start).toList());
    }

    public Instant end() {
      return Collections.max(elements.stream().map(JobSummary::end).toList());
    }

    /** An element that LSF has described, if there is one. */
    public JobSummary representative() {
      return elements.stream()
          .filter(job -> job.user() != null)
          .findFirst()
          .orElse(elements.get(0));
    }
  }

  /** A job that had no finding, and of which retention has left only the stored verdict. */
  record Expired(JobSummary job) implements JobAnswer {
    public static final String EXPLANATION =
        "It had no finding, so its counters were removed after retention.detail. This is the verdict stored then.";
  }

  /** Nothing to report, and why. */
  record None(String reason) implements JobAnswer {}
}
