package io.bhealth.model;

import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The bytes that a port moved in a window. */
public record Traffic(Delta xmitBytes, Delta rcvBytes) {
  /** A link is idle if its busier direction carried less than this share of its rate. */
  public static final double IDLE_SHARE = 0.001;

  private static final int BYTES_PER_WORD = 4;

  /** Picks the traffic out of a port's deltas, whichever driver named them. */
  public static Traffic of(Map<String, Delta> deltas) {
    return new Traffic(
        bytes(deltas, Counter.XMIT_DATA, "tx_bytes", "ip4OutOctets", "ip6OutOctets"),
        bytes(deltas, Counter.RCV_DATA, "rx_bytes", "ip4InOctets", "ip6InOctets"));
  }

  /**
   * The busier direction's share of the link's rate, or null if that is unknown. Too little
   * measured traffic proves no idleness when some of it went unmeasured.
   */
  public @Nullable Double load(@Nullable Double rateGbps, Duration window) {
    if (rateGbps == null || rateGbps <= 0) {
      return null;
    }
    long busier = Math.max(xmitBytes.amount(), rcvBytes.amount());
    double capacity = rateGbps * 1e9 / 8 * window.toMillis() / 1000;
    if (busier > 0 && capacity <= 0) {
      return null;
    }
    double share = busier == 0 ? 0 : Math.min(1, busier / capacity);
    boolean exact =
        xmitBytes.certainty() == Delta.Certainty.EXACT
            && rcvBytes.certainty() == Delta.Certainty.EXACT;
    return exact || share >= IDLE_SHARE ? share : null;
  }

  public static boolean isIdle(@Nullable Double load) {
    return load != null && load < IDLE_SHARE;
  }

  private static Delta bytes(
      Map<String, Delta> deltas, String wordCounter, String... byteCounters) {
    Delta words = deltas.getOrDefault(wordCounter, Delta.UNKNOWN);
    if (words.isKnown()) {
      return new Delta(words.amount() * BYTES_PER_WORD, words.certainty());
    }
    Delta sum = Delta.UNKNOWN;
    for (String name : byteCounters) {
      Delta part = deltas.getOrDefault(name, Delta.UNKNOWN);
      if (part.isKnown()) {
        sum = Delta.of(sum.amount() + part.amount(), sum.isLowerBound() || part.isLowerBound());
      }
    }
    return sum;
  }
}
