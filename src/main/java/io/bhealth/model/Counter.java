package io.bhealth.model;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The catalogue of port counters that bhealth measures, under their sysfs names.
 *
 * @param bits the register's width. Files in {@code counters/} stop at all-ones; those in {@code
 *     hw_counters/} wrap
 */
public record Counter(String name, Directory directory, int bits, Role role) {
  /** The port's sysfs directory that holds the file. */
  public enum Directory {
    COUNTERS,
    HW_COUNTERS
  }

  /** What a rise points at. */
  public enum Role {
    PHYSICAL,
    FLAP,
    UPSTREAM,
    TRANSPORT,
    DISCARD,
    /** Ticks spent waiting to send. Routine. */
    WAIT,
    /** RoCE congestion marks and notices. Routine. */
    CONGESTION_NOTICE,
    TRAFFIC,
    /** Reported, never judged. */
    OTHER;

    /** Errors are rare: each rise is delivered at once and kept with its time. */
    public boolean isError() {
      return switch (this) {
        case PHYSICAL, FLAP, UPSTREAM, TRANSPORT, DISCARD -> true;
        case WAIT, CONGESTION_NOTICE, TRAFFIC, OTHER -> false;
      };
    }

    /** Only a fault in the host's own link may have a {@code fail} limit, and so close the host. */
    @Internal
    public boolean canClose() {
      return this == PHYSICAL || this == FLAP;
    }

    /** The window that a limit is counted over. */
    @Internal
    public Duration period() {
      return Duration.ofHours(this == FLAP ? 24 : 1);
    }
  }

  public static final String XMIT_DATA = "port_xmit_data";
  public static final String RCV_DATA = "port_rcv_data";
  public static final String XMIT_PACKETS = "port_xmit_packets";
  public static final String RCV_PACKETS = "port_rcv_packets";
  public static final String XMIT_WAIT = "port_xmit_wait";
  public static final String LINK_DOWNED = "link_downed";

  private static final Map<String, Counter> CATALOGUE = new LinkedHashMap<>();

  static {
    port(16, Role.PHYSICAL, "symbol_error", "port_rcv_errors");
    port(8, Role.PHYSICAL, "link_error_recovery");
    port(4, Role.PHYSICAL, "local_link_integrity_errors", "excessive_buffer_overrun_errors");
    port(8, Role.FLAP, LINK_DOWNED);
    port(16, Role.UPSTREAM, "port_rcv_remote_physical_errors");
    port(16, Role.DISCARD, "port_xmit_discards");
    port(32, Role.WAIT, XMIT_WAIT);
    port(16, Role.OTHER, "port_rcv_switch_relay_errors", "VL15_dropped");
    port(8, Role.OTHER, "port_xmit_constraint_errors", "port_rcv_constraint_errors");
    port(64, Role.TRAFFIC, XMIT_DATA, RCV_DATA, XMIT_PACKETS, RCV_PACKETS);
    // mlx5
    hardware(
        32,
        Role.TRANSPORT,
        "local_ack_timeout_err",
        "req_transport_retries_exceeded",
        "packet_seq_err",
        "implied_nak_seq_err",
        "req_rnr_retries_exceeded");
    hardware(64, Role.TRANSPORT, "rx_icrc_encapsulated");
    hardware(
        32,
        Role.OTHER,
        "out_of_sequence",
        "duplicate_request",
        "rnr_nak_retry_err",
        "out_of_buffer",
        "req_cqe_error",
        "resp_cqe_error",
        "roce_adp_retrans");
    hardware(
        64, Role.CONGESTION_NOTICE, "np_ecn_marked_roce_packets", "np_cnp_sent", "rp_cnp_handled");
    hardware(64, Role.OTHER, "rp_cnp_ignored");
    // EFA
    hardware(64, Role.TRAFFIC, "tx_bytes", "rx_bytes", "tx_pkts", "rx_pkts");
    hardware(
        64,
        Role.TRANSPORT,
        "retrans_timeout_events",
        "unresponsive_remote_events",
        "impaired_remote_conn_events");
    hardware(64, Role.OTHER, "rx_drops", "retrans_pkts");
    // irdma
    hardware(64, Role.TRAFFIC, "ip4OutOctets", "ip4InOctets", "ip6OutOctets", "ip6InOctets");
    hardware(64, Role.CONGESTION_NOTICE, "cnpSent", "cnpHandled", "RxECNMrkd");
    hardware(64, Role.OTHER, "ip4InDiscards", "ip6InDiscards", "tcpRetransSegs", "RetransSegs");
    // bnxt_re
    hardware(64, Role.TRANSPORT, "to_retransmits", "max_retry_exceeded");
  }

  public static List<Counter> catalogue() {
    return List.copyOf(CATALOGUE.values());
  }

  public static Optional<Counter> named(String name) {
    return Optional.ofNullable(CATALOGUE.get(name));
  }

  /** A name outside the catalogue is one that a site added. */
  public static Role roleOf(String name) {
    Counter counter = CATALOGUE.get(name);
    return counter == null ? Role.OTHER : counter.role;
  }

  /** All ones at this counter's width, as an unsigned number. */
  public long maximum() {
    return bits == 64 ? -1L : (1L << bits) - 1;
  }

  /** Whether perfquery's reset of errors and wait clears this counter. */
  public boolean isResettable() {
    return directory == Directory.COUNTERS && bits < 64;
  }

  private static void port(int bits, Role role, String... names) {
    for (String name : names) {
      CATALOGUE.put(name, new Counter(name, Directory.COUNTERS, bits, role));
    }
  }

  private static void hardware(int bits, Role role, String... names) {
    for (String name : names) {
      CATALOGUE.put(name, new Counter(name, Directory.HW_COUNTERS, bits, role));
    }
  }
}
