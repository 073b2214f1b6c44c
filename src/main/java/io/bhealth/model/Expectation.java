package io.bhealth.model;

import org.jspecify.annotations.Nullable;

/**
 * What a port has to be: up, and at least this fast and wide where those are given.
 *
 * @param source that of its being up, its rate and its width; the rest is always a rule's
 * @param onlyWarns whether no fault of the port fails its host
 * @param fdr10 whether QDR, which shows the same rate, is too slow
 */
public record Expectation(
    Source source,
    @Nullable Double rateGbps,
    @Nullable Integer width,
    @Nullable Integer pcieWidth,
    boolean onlyWarns,
    boolean fdr10) {

  /** Where an expectation comes from. */
  public enum Source {
    RULE,
    HISTORY
  }

  public Expectation(Source source, @Nullable Double rateGbps, @Nullable Integer width) {
    this(source, rateGbps, width, null, false, false);
  }
}
