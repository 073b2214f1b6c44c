package io.bhealth.model;

import org.jspecify.annotations.Nullable;

/** What a port has to be: up, and at least this fast and wide where those are given. */
public record Expectation(Source source, @Nullable Double rateGbps, @Nullable Integer width) {
  /** Where an expectation comes from. */
  public enum Source {
    RULE,
    HISTORY
  }
}
