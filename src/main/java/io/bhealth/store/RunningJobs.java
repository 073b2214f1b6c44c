package io.bhealth.store;

import io.bhealth.model.Internal;
import io.bhealth.model.Labels;
import io.bhealth.model.Verdict;
import java.util.EnumMap;
import java.util.Map;

/** The jobs that have not ended. */
@Internal
public final class RunningJobs {
  private final Sql sql;

  RunningJobs(Sql sql) {
    this.sql = sql;
  }

  /** How many have each verdict so far. */
  public Map<Verdict, Long> byVerdict() {
    Map<Verdict, Long> counts = new EnumMap<>(Verdict.class);
    // The concatenation keeps the planner on the small index of running jobs.
    sql.forEach(
        "SELECT outcome || '', COUNT(*) FROM job WHERE running = 1 AND outcome || '' <> 'refused' GROUP BY outcome || ''",
        row -> counts.put(Labels.parse(Verdict.class, row.getString(1)), row.getLong(2)));
    return counts;
  }
}
