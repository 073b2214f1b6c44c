package io.bhealth.model;

import java.time.Duration;

/**
 * How long the store keeps things. Each is at least as long as the one before.
 *
 * @param detail samples, sweeps, rounds, and the counters of jobs with no finding
 * @param jobs the verdicts and hosts of those jobs
 * @param findings decisions, errors, and all of a job with a finding
 */
public record RetentionPolicy(Duration detail, Duration jobs, Duration findings) {
  public static final Duration FOREVER = Duration.ofDays(365_000);
}
