package io.bhealth.congestion.tuning;

import java.util.List;

/** A stretch of the model's day in which the same jobs run. */
record Phase(Kind kind, int minutes, List<HotSpot> hotSpots, List<Bystander> bystanders) {
  enum Kind {
    /** Many hosts send to one. */
    INCAST,
    TWO_INCASTS,
    /** Hosts of one leaf send to a neighbour, so no link between switches waits. */
    LOCAL_INCAST,
    SLOW_RECEIVER,
    /** Each round of an incast goes to another receiver. */
    MOVING_HOT_SPOT,
    /** Long messages that collide in passing, on links that all have room. */
    BURSTS,
    LIGHT
  }

  /**
   * Contributors, which send in rounds. A round ends when its last packet has arrived.
   *
   * @param receivers each takes a round in turn
   * @param packets from each sender in a round
   * @param pause between rounds, in slots
   * @param drain the share of a link's rate that a receiver can take
   */
  record HotSpot(
      List<Integer> senders, List<Integer> receivers, int packets, int pause, double drain) {}

  /**
   * A possible victim: a flow between other hosts, which the fabric has room for.
   *
   * @param rate its mean demand, as a share of a link
   * @param message in packets
   */
  record Bystander(int from, int to, double rate, int message) {}
}
