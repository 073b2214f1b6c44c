package io.bhealth.congestion.tuning;

import org.jspecify.annotations.Nullable;

/**
 * What the policy would do now, and why.
 *
 * @param step null to change nothing
 */
public record Advice(@Nullable Step step, String reason) {
  static Advice keep(String reason) {
    return new Advice(null, reason);
  }
}
