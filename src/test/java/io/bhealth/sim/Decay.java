package io.bhealth.sim;

/**
 * A model of a cable that decays. Its raw bit-error rate grows by the same factor each minute, and
 * error correction gives out at a knee.
 *
 * @param from the raw rate of the healthy cable
 * @param minutes from the start to the knee
 */
public record Decay(double from, double knee, double minutes) {
  /** The range in which real ports have been seen to be bad, and still to lose nothing. */
  public static final double LEAST_KNEE = 1e-5;

  public static final double MOST_KNEE = 5e-4;

  /** Independent errors would give 8 or 16, by the code. Real ones come in bursts. */
  private static final int STEEPNESS = 4;

  private static final double WORST = 1e-2;

  public double rawBer(double minute) {
    return Math.min(WORST, from * Math.pow(knee / from, minute / minutes));
  }

  /** The errors that correction leaves, as a multiple of those at the knee. */
  public double losses(double minute) {
    return lossesAt(rawBer(minute));
  }

  /** The same at a raw rate. */
  public double lossesAt(double rawBer) {
    return Math.pow(rawBer / knee, STEEPNESS);
  }
}
