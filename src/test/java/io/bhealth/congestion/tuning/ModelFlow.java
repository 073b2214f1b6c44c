package io.bhealth.congestion.tuning;

import java.time.Duration;

/** A queue pair's sending side: what it has to send, and how far congestion control slows it. */
final class ModelFlow {
  private static final Duration TIMER_UNIT = Duration.ofNanos(1024);
  private static final int CCTI_LIMIT = 127;

  /** The table {@code 3:0,3:1,...,3:127}: each step adds an eighth of a slot between packets. */
  private static final double STEP_DELAY = 0.125;

  final int[] path;

  /** In packets, as is {@link #delivered}. */
  int backlog;

  int delivered;

  private int ccti;
  private double timerSlots;
  private double recoversAt;
  private double notBefore;

  ModelFlow(int from, int to) {
    this.path = ModelLinks.path(from, to);
  }

  boolean isReady(int slot) {
    return backlog > 0 && notBefore <= slot;
  }

  void send(int slot) {
    backlog--;
    // A part of a slot is carried over, so that small delays add up.
    notBefore = (notBefore > slot - 1 ? notBefore : slot) + 1 + ccti(slot) * STEP_DELAY;
  }

  /** Takes a BECN. The timer runs from the first one until the index is back at 0. */
  void slowDown(int slot, Setting setting) {
    if (ccti(slot) == 0) {
      timerSlots = setting.cctiTimer() * ModelLinks.slots(TIMER_UNIT);
      recoversAt = slot + timerSlots;
    }
    ccti = Math.min(CCTI_LIMIT, ccti + setting.cctiIncrease());
  }

  /** Its index in the table of delays; the slot may not go back. */
  int ccti(int slot) {
    while (ccti > 0 && recoversAt <= slot) {
      ccti--;
      recoversAt += timerSlots;
    }
    return ccti;
  }
}
