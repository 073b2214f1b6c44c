package io.bhealth.congestion.tuning;

import org.jspecify.annotations.Nullable;

/**
 * What the policy would do now, and why.
 *
 * @param step null to change nothing
 * @param gbps what the change is to record: see {@link Change#gbps}
 */
public record Advice(@Nullable Step step, String reason, @Nullable Double gbps) {
  public Advice(@Nullable Step step, String reason) {
    this(step, reason, null);
  }

  static Advice keep(String reason) {
    return new Advice(null, reason);
  }
}
