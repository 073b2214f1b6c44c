package io.bhealth.store;

import io.bhealth.model.Internal;
import io.bhealth.model.Verdict;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A row in a list of jobs: one job, or several elements of an array.
 *
 * @param job of an array, its worst element
 */
@Internal
public record ListedJob(JobSummary job, @Nullable Elements elements) {
  /**
   * What an array's elements come to.
   *
   * @param counts how many have each verdict, worst first
   */
  public record Elements(Map<Verdict, Integer> counts, Instant start, Instant end, int running) {
    public Verdict verdict() {
      return JobSummary.verdictOfArray(counts.keySet());
    }

    public int size() {
      return counts.values().stream().mapToInt(Integer::intValue).sum();
    }
  }

  /** What each row's job stands for, if more than itself. */
  public static Map<JobSummary, Elements> arraysIn(List<ListedJob> rows) {
    Map<JobSummary, Elements> arrays = new HashMap<>();
    for (ListedJob row : rows) {
      if (row.elements != null) {
        arrays.put(row.job, row.elements);
      }
    }
    return arrays;
  }
}
