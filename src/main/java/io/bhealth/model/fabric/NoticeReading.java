package io.bhealth.model.fabric;

import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * An adapter port's congestion counters in one dump.
 *
 * @param values unsigned, by the names in {@link #COUNTERS}; one with no value is absent
 * @param cleared whether the counters were cleared once they had been read
 */
public record NoticeReading(
    String portGuid, Instant time, Map<String, Long> values, boolean cleared) {
  /** Notifications that this port, as a sender, did not act on. */
  public static final String CNP_IGNORED = "cnp_ignored";

  /** Notifications that slowed this port down: it sends into congestion. */
  public static final String CNP_HANDLED = "cnp_handled";

  /** Packets that came marked by a switch: the way to this port is congested. */
  public static final String MARKED_PACKETS = "marked_packets";

  /** Notifications that this port, as a receiver, sent back. */
  public static final String CNP_SENT = "cnp_sent";

  public static final List<String> COUNTERS =
      List.of(CNP_IGNORED, CNP_HANDLED, MARKED_PACKETS, CNP_SENT);
}
