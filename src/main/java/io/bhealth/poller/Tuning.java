package io.bhealth.poller;

import io.bhealth.congestion.tuning.Change;
import io.bhealth.congestion.tuning.Step;
import io.bhealth.ib.Opensm;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What came of one turn of the tuning loop.
 *
 * @param step what was advised or tried
 * @param before the values that the step replaces; empty without one
 */
public record Tuning(
    Result result,
    @Nullable Step step,
    String reason,
    Map<String, Integer> before,
    Map<String, Integer> after) {
  /** How it ended. */
  public enum Result {
    UNCHANGED,
    ADVISED,
    APPLIED,
    DECLINED,
    FAILED
  }

  static Tuning without(Result result, String reason) {
    return new Tuning(result, null, reason, Map.of(), Map.of());
  }

  static Tuning of(Change change, Optional<Opensm.Failure> problem) {
    return new Tuning(
        problem.isEmpty() ? Result.APPLIED : Result.FAILED,
        change.step(),
        problem.map(Opensm.Failure::reason).orElse(change.reason()),
        change.before(),
        change.after());
  }
}
