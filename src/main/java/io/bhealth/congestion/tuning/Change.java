package io.bhealth.congestion.tuning;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One change of the settings, recorded before it is made.
 *
 * @param before the values replaced, by option: {@code cc_ca_cong_setting_ccti_timer 0} is that of
 *     service level 0
 * @param by the poller, or the user who ran the command
 * @param problem why it failed
 * @param gbps the throughput that {@link Trials} compare later windows with; null outside them
 */
public record Change(
    long id,
    Instant time,
    Step step,
    State state,
    Map<String, Integer> before,
    Map<String, Integer> after,
    String reason,
    String by,
    @Nullable String problem,
    @Nullable Double gbps) {
  public Change(
      long id,
      Instant time,
      Step step,
      State state,
      Map<String, Integer> before,
      Map<String, Integer> after,
      String reason,
      String by,
      @Nullable String problem) {
    this(id, time, step, state, before, after, reason, by, problem, null);
  }

  /** How far it got. */
  public enum State {
    INTENDED,
    APPLIED,
    FAILED,
    /** Failed, and cost the fabric its subnet manager. */
    ENDED_OPENSM
  }
}
