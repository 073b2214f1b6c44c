package io.bhealth.model;

import org.jspecify.annotations.Nullable;

/** A counter's rise over a window, and how far it can be trusted. Unknown has the amount 0. */
public record Delta(long amount, Certainty certainty) {
  public static final Delta UNKNOWN = new Delta(0, Certainty.UNKNOWN);

  /** Shared, because a large job has hundreds of thousands. */
  private static final Delta STILL = new Delta(0, Certainty.EXACT);

  /** How the true rise relates to the amount. */
  public enum Certainty {
    EXACT,
    AT_LEAST,
    UNKNOWN
  }

  public static Delta of(long amount, boolean lowerBound) {
    if (amount == 0 && !lowerBound) {
      return STILL;
    }
    return new Delta(amount, lowerBound ? Certainty.AT_LEAST : Certainty.EXACT);
  }

  /** The rise between two odometer readings of one epoch; null stands for a counter not listed. */
  public static Delta between(@Nullable Count start, @Nullable Count end) {
    // With no reading at the start, part of the next rise may be from before it.
    if (start == null || end == null || start.status() == Count.Status.UNREADABLE) {
      return UNKNOWN;
    }
    long amount = end.total() - start.total();
    boolean blind =
        start.status() == Count.Status.PINNED || end.status() == Count.Status.UNREADABLE;
    if (blind && amount == 0) {
      return UNKNOWN;
    }
    return of(amount, blind || end.doubts() > start.doubts());
  }

  public boolean isKnown() {
    return certainty != Certainty.UNKNOWN;
  }

  public boolean isLowerBound() {
    return certainty == Certainty.AT_LEAST;
  }

  public @Nullable Long amountOrNull() {
    return isKnown() ? amount : null;
  }
}
