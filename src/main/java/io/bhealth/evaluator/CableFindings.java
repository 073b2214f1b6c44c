package io.bhealth.evaluator;

import io.bhealth.judge.CableJudge;
import io.bhealth.judge.CounterJudge;
import io.bhealth.model.Finding;
import io.bhealth.model.Internal;
import io.bhealth.model.Unmeasured;
import io.bhealth.store.SweepRow;
import io.bhealth.store.Tables;
import java.time.Instant;
import java.util.List;

/** What stands against the fabric's cables after a sweep, but for the errors on hosts' cables. */
@Internal
public final class CableFindings {
  private CableFindings() {}

  public static List<Finding> judge(Tables tables, SweepRow sweep, CableJudge judge) {
    Instant time = sweep.time();
    return Contained.attempt(
        () ->
            judge.standing(
                tables.cables().stepsEndingAt(time),
                tables.cables().stepsOfNoHost(time.minus(CounterJudge.MEMORY), time)),
        problem -> List.of(Unmeasured.NOT_JUDGED.finding(problem.host(), null, problem.message())));
  }

  /** The stored findings. A sweep that no poller has judged yet is judged now. */
  public static List<Finding> read(Tables tables, SweepRow sweep, CableJudge judge) {
    return tables.judgements().ofCables(sweep).orElseGet(() -> judge(tables, sweep, judge));
  }
}
