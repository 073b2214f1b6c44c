package io.bhealth.congestion.tuning;

import io.bhealth.model.Internal;

/**
 * The four values that tuning changes. OpenSM cuts a value that is too large without a word, so
 * that a threshold of 16 turns marking off: none can be made here.
 *
 * @param threshold how short a queue is marked: 1 is the mildest, 15 the most aggressive
 * @param markingRate the mean number of packets between marks
 * @param cctiIncrease how many steps a sender slows down for each notification
 * @param cctiTimer how long it takes to recover one step, in the adapter's unit of 1.024 us
 */
public record Setting(int threshold, int markingRate, int cctiIncrease, int cctiTimer) {
  public static final int MOST_THRESHOLD = 15;
  public static final int MOST_MARKING_RATE = 65_535;
  public static final int MOST_INCREASE = 255;
  public static final int MOST_TIMER = 65_535;

  /** The best single setting on the model of examples/score-tuning. */
  @Internal public static final Setting FIXED = new Setting(4, 15, 1, 10);

  public static final Setting FIRM = new Setting(4, 3, 1, 3);
  public static final Setting GENTLE = new Setting(4, 127, 1, 10);
  @Internal public static final Setting STRICT = new Setting(10, 15, 1, 50);

  public Setting {
    check("threshold", threshold, 1, MOST_THRESHOLD);
    check("marking rate", markingRate, 0, MOST_MARKING_RATE);
    check("CCTI increase", cctiIncrease, 1, MOST_INCREASE);
    check("CCTI timer", cctiTimer, 1, MOST_TIMER);
  }

  private static void check(String name, int value, int least, int most) {
    if (value < least || value > most) {
      throw new IllegalArgumentException(
          "the " + name + " must be from " + least + " to " + most + ", not " + value);
    }
  }
}
