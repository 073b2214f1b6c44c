package io.bhealth.model;

import org.jspecify.annotations.Nullable;

/** The best that a port has been seen at. A port that was never up has none. */
public record BestSeen(
    @Nullable Double rateGbps, @Nullable Integer width, @Nullable Pcie pcie, boolean fdr10) {
  public BestSeen(@Nullable Double rateGbps, @Nullable Integer width, @Nullable Pcie pcie) {
    this(rateGbps, width, pcie, false);
  }

  @Internal
  public Link link() {
    return new Link(LinkState.ACTIVE, rateGbps, width, fdr10);
  }
}
