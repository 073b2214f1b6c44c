package io.bhealth.config;

import io.bhealth.model.RetentionPolicy;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** The keys under {@code retention}. A tier is raised to the one before it, which rests on it. */
final class RetentionSection {
  private RetentionSection() {}

  static RetentionPolicy read(Section retention) {
    Duration detail = age(retention.get("detail"), "7d");
    Duration jobs = Collections.max(List.of(detail, age(retention.get("jobs"), "35d")));
    Duration findings = Collections.max(List.of(jobs, age(retention.get("findings"), "365d")));
    return new RetentionPolicy(detail, jobs, findings);
  }

  /** Hosts are judged on their last day, and a jump of the clock can count as one more. */
  private static Duration age(Value value, String otherwise) {
    return value.is("forever") ? RetentionPolicy.FOREVER : value.duration(otherwise, "3d", "3650d");
  }
}
