package io.bhealth.model;

import io.bhealth.model.Counter.Directory;
import io.bhealth.model.Counter.Role;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Every signal that bhealth knows, a row each. Reading, sending, judging, the keys under {@code
 * limits} and the metrics all follow from the row.
 */
@Internal
public final class Catalogue {
  public static final String ADAPTER_TEMPERATURE = "adapter_temperature";
  public static final String PCIE_CORRECTABLE = "pcie_correctable_errors";
  public static final String PCIE_NONFATAL = "pcie_nonfatal_errors";
  public static final String PCIE_FATAL = "pcie_fatal_errors";

  private static final Map<String, Signal> ROWS = new LinkedHashMap<>();

  static {
    port(16, Role.PHYSICAL, new Limit(10L, 1L, 120L), "symbol_error", "port_rcv_errors");
    port(8, Role.PHYSICAL, new Limit(1L, null, 10L), "link_error_recovery");
    port(4, Role.PHYSICAL, new Limit(null, null, 1L), "local_link_integrity_errors");
    port(4, Role.PHYSICAL, new Limit(1L, null, 10L), "excessive_buffer_overrun_errors");
    port(8, Role.FLAP, new Limit(1L, null, 2L), Counter.LINK_DOWNED);
    port(16, Role.UPSTREAM, warnsAt(10), "port_rcv_remote_physical_errors");
    port(16, Role.DISCARD, warnsAt(100), "port_xmit_discards");
    port(32, Role.WAIT, null, Counter.XMIT_WAIT);
    port(16, Role.OTHER, null, "port_rcv_switch_relay_errors", "VL15_dropped");
    port(8, Role.OTHER, null, "port_xmit_constraint_errors", "port_rcv_constraint_errors");
    port(64, Role.TRAFFIC, null, Counter.XMIT_DATA, Counter.RCV_DATA);
    port(64, Role.TRAFFIC, null, Counter.XMIT_PACKETS, Counter.RCV_PACKETS);

    // mlx5. Each of the retries exceeded is a connection given up for good.
    hardware(32, Role.TRANSPORT, warnsAt(100), "local_ack_timeout_err");
    hardware(32, Role.TRANSPORT, warnsAt(1), "req_transport_retries_exceeded");
    hardware(32, Role.TRANSPORT, warnsAt(100), "packet_seq_err", "implied_nak_seq_err");
    hardware(32, Role.TRANSPORT, warnsAt(1), "req_rnr_retries_exceeded");
    hardware(64, Role.TRANSPORT, warnsAt(100), "rx_icrc_encapsulated");
    hardware(32, Role.OTHER, null, "out_of_sequence", "duplicate_request", "rnr_nak_retry_err");
    hardware(32, Role.OTHER, null, "out_of_buffer", "req_cqe_error", "resp_cqe_error");
    hardware(32, Role.OTHER, null, "roce_adp_retrans");
    hardware(64, Role.CONGESTION_NOTICE, null, "np_ecn_marked_roce_packets", "np_cnp_sent");
    hardware(64, Role.CONGESTION_NOTICE, null, "rp_cnp_handled");
    hardware(64, Role.OTHER, null, "rp_cnp_ignored");

    // EFA
    hardware(64, Role.TRAFFIC, null, "tx_bytes", "rx_bytes", "tx_pkts", "rx_pkts");
    hardware(64, Role.TRANSPORT, warnsAt(100), "retrans_timeout_events");
    hardware(64, Role.TRANSPORT, warnsAt(100), "unresponsive_remote_events");
    hardware(64, Role.TRANSPORT, warnsAt(100), "impaired_remote_conn_events");
    hardware(64, Role.OTHER, null, "rx_drops", "retrans_pkts");

    // irdma
    hardware(64, Role.TRAFFIC, null, "ip4OutOctets", "ip4InOctets", "ip6OutOctets", "ip6InOctets");
    hardware(64, Role.CONGESTION_NOTICE, null, "cnpSent", "cnpHandled", "RxECNMrkd");
    hardware(64, Role.OTHER, null, "ip4InDiscards", "ip6InDiscards");
    hardware(64, Role.OTHER, null, "tcpRetransSegs", "RetransSegs");

    // bnxt_re
    hardware(64, Role.TRANSPORT, warnsAt(100), "to_retransmits");
    hardware(64, Role.TRANSPORT, warnsAt(1), "max_retry_exceeded");

    // From sources other than a port's own files
    add(
        ObservedSignal.gauge(
            ADAPTER_TEMPERATURE,
            FindingKind.ADAPTER_HOT,
            ObservedSignal.SENSORS_OWN,
            ObservedSignal.Unit.CELSIUS));
    add(new Counter(PCIE_CORRECTABLE, Directory.NONE, 64, Role.PCIE, warnsAt(100)));
    add(new Counter(PCIE_NONFATAL, Directory.NONE, 64, Role.PCIE, warnsAt(1)));
    add(new Counter(PCIE_FATAL, Directory.NONE, 64, Role.PCIE, warnsAt(1)));
  }

  private Catalogue() {}

  /** The rows of one type, in the order above. */
  public static <S extends Signal> List<S> rows(Class<S> type) {
    return ROWS.values().stream().filter(type::isInstance).map(type::cast).toList();
  }

  static @Nullable Counter counter(String name) {
    return ROWS.get(name) instanceof Counter counter ? counter : null;
  }

  private static Limit warnsAt(long rise) {
    return new Limit(rise, null, null);
  }

  private static void port(int bits, Role role, @Nullable Limit limit, String... names) {
    for (String name : names) {
      add(new Counter(name, Directory.COUNTERS, bits, role, limit));
    }
  }

  private static void hardware(int bits, Role role, @Nullable Limit limit, String... names) {
    for (String name : names) {
      add(new Counter(name, Directory.HW_COUNTERS, bits, role, limit));
    }
  }

  private static void add(Signal row) {
    ROWS.put(row.name(), row);
  }
}
