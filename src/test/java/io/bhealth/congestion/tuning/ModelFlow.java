package io.bhealth.congestion.tuning;

import java.util.SplittableRandom;

/** A sender of messages to one host. It holds two at most, so what it cannot send is lost work. */
final class ModelFlow {
  final int[] path;

  /** Its mean demand, as a share of a link. */
  final double rate;

  private final int message;
  private long nextMessage;

  int index;
  int backlog;
  int ccti;
  double notBefore;

  int offered;
  int refused;
  int delivered;
  int throttled;
  int blocked;

  ModelFlow(int from, int to, double rate, int message) {
    this.path = CreditFabric.path(from, to);
    this.rate = rate;
    this.message = message;
  }

  void startWindow() {
    offered = 0;
    refused = 0;
    delivered = 0;
    throttled = 0;
    blocked = 0;
  }

  void offer(long slot, SplittableRandom random) {
    if (slot >= nextMessage) {
      nextMessage = slot + Math.round(message / rate * (0.5 + random.nextDouble()));
      int taken = Math.min(message, 2 * message - backlog);
      offered += message;
      refused += message - taken;
      backlog += taken;
    }
  }

  /** Whether it lost over a tenth of what it had to send in the window. */
  boolean suffered() {
    return refused * 10 > offered;
  }
}
