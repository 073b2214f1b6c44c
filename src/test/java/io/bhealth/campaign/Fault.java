package io.bhealth.campaign;

import io.bhealth.sim.Counters;

/** Broken hardware on one host. It lasts until it is repaired, and knows nothing of any limit. */
final class Fault {
  /** The InfiniBand specification's worst allowed bit error rate. */
  private static final double SPECIFIED_BER = 1e-12;

  private static final double HEALTHY_BER = 1e-15;

  enum Kind {
    STEADY,
    BURSTY,
    RECEIVING_ONLY,
    SENDING_ONLY,
    FLAPS,
    LOST_LANES,
    LOST_ADAPTER,
    /** Worse than a healthy cable, yet within the specification. */
    MARGINAL
  }

  final Kind kind;
  final int onset;
  final double errorsPerHour;

  /** Whether a counter or the link has changed at either end. */
  boolean visible;

  private final Dice dice;
  private final double meanGap;
  private int next;
  private int burstUntil;

  Fault(Kind kind, int onset, Dice dice) {
    this.kind = kind;
    this.onset = onset;
    this.dice = dice;
    double ber =
        kind == Kind.MARGINAL
            ? dice.logUniform(HEALTHY_BER, SPECIFIED_BER)
            : dice.logUniform(SPECIFIED_BER, 1e-8);
    this.errorsPerHour = ber * Node.BITS_PER_MINUTE * 60;
    this.meanGap = dice.logUniform(5, 240);
    this.next = onset;
  }

  /** The minute at which an administrator finds it unaided. */
  int deadline() {
    return onset + (kind == Kind.MARGINAL ? 2 : 24) * 60;
  }

  void act(Node node, int minute) {
    if (node.liveLanes(minute) == 0) {
      return;
    }
    double perMinute = errorsPerHour / 60;
    switch (kind) {
      case STEADY, MARGINAL -> {
        corrupt(node, false, perMinute);
        corrupt(node, true, perMinute);
      }
      case RECEIVING_ONLY -> corrupt(node, false, perMinute);
      case SENDING_ONLY -> corrupt(node, true, perMinute);
      case BURSTY -> {
        if (minute >= next) {
          burstUntil = minute + dice.between(1, 5);
          next = burstUntil + dice.gap(meanGap);
        }
        if (minute < burstUntil) {
          corrupt(node, false, perMinute * (meanGap + 3) / 3);
          corrupt(node, true, perMinute * (meanGap + 3) / 3);
        }
      }
      case FLAPS -> {
        if (minute >= next) {
          drop(node);
          // Down for 5 to 90 s, so that a look once a minute may miss it.
          node.downUntil = minute + (dice.between(5, 90) + dice.between(0, 59)) / 60;
          next = node.downUntil + dice.gap(meanGap);
        }
      }
      case LOST_LANES -> {
        if (!visible) {
          drop(node);
          node.lanes = dice.between(1, 2);
        }
      }
      case LOST_ADAPTER -> {
        node.drop(dice, false, true);
        node.adapterLost = true;
        visible = true;
      }
    }
  }

  private void drop(Node node) {
    node.drop(dice, true, true);
    visible = true;
  }

  /** Only the receiver counts. An idle link still signals, but has no packets to spoil. */
  private void corrupt(Node node, boolean switchEnd, double mean) {
    visible |= node.raise(switchEnd, Counters.SYMBOL, dice.poisson(mean));
    visible |= node.raise(switchEnd, Counters.RECEIVE, dice.poisson(mean * node.load()));
    visible |= node.raise(switchEnd, Counters.RECOVERY, dice.poisson(mean / 1e4));
  }
}
