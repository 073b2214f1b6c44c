package io.bhealth.model;

import io.bhealth.model.Counter.Directory;
import io.bhealth.model.Counter.Role;
import io.bhealth.model.ObservedSignal.Unit;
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

  public static final String ADAPTER_FAULT = "adapter_fault";
  public static final String COMMAND_TIMEOUT = "command_timeout";

  /** How long a port has carried nothing since its adapter logged a fatal fault. */
  public static final String ADAPTER_STALLED = "adapter_stalled";

  public static final String OUT_OF_SEQUENCE = "out_of_sequence";
  public static final String CARRIER_DOWN = "carrier_down_count";
  public static final String ADAPTER_PROBLEM = "adapter_problem";
  public static final String ADAPTER_HEAT = "adapter_heat";
  public static final String SLOT_POWER = "slot_power";
  public static final String MODULE_EVENT = "module_event";
  public static final String PCIE_ERROR = "pcie_error";
  public static final String PCIE_CORRECTION = "pcie_correction";
  public static final String GPU_FAULT = "gpu_fault";
  public static final String GPU_PROGRAM_ERROR = "gpu_program_error";
  public static final String GPU_NOTICE = "gpu_notice";
  public static final String MACHINE_CHECK = "machine_check";
  public static final String OUT_OF_MEMORY = "out_of_memory";

  public static final String SERVICE_OUT_OF_MEMORY = "service_out_of_memory";

  /** An event that says only that others may have gone unseen. */
  public static final String KERNEL_LOG_GAP = "kernel_log_gap";

  public static final String RAW_BER = "raw_ber";
  public static final String RAW_BER_CLIMB = "raw_ber_climb";
  public static final String EFFECTIVE_BER = "effective_ber";
  public static final String MODULE_TEMPERATURE = "module_temperature";
  public static final String MODULE_VOLTAGE = "module_voltage";
  public static final String MODULE_BIAS = "module_bias";
  public static final String MODULE_RX_POWER = "module_rx_power";
  public static final String MODULE_TX_POWER = "module_tx_power";
  public static final String PAUSE_TIME = "rx_pause_time";
  public static final String PAUSING_TIME = "tx_pause_time";

  /** Those likelier to have ended a job come first. */
  public static final List<Mishap> MISHAPS =
      List.of(
          new Mishap(GPU_FAULT, OtherCause.Kind.GPU, OtherCause.Effect.HARDWARE_KILLS),
          new Mishap(
              MACHINE_CHECK, OtherCause.Kind.MACHINE_CHECK, OtherCause.Effect.HARDWARE_KILLS),
          new Mishap(OUT_OF_MEMORY, OtherCause.Kind.OUT_OF_MEMORY, OtherCause.Effect.PROGRAM_DIES),
          new Mishap(GPU_PROGRAM_ERROR, OtherCause.Kind.GPU, OtherCause.Effect.PROGRAM_DIES),
          new Mishap(SERVICE_OUT_OF_MEMORY, OtherCause.Kind.OUT_OF_MEMORY, OtherCause.Effect.NONE),
          new Mishap(GPU_NOTICE, OtherCause.Kind.GPU, OtherCause.Effect.NONE));

  private static final Limit DAMAGE = new Limit(10L, 1L, 120L);
  private static final Limit FLAPS = new Limit(1L, null, 2L);
  private static final Map<String, Signal> ROWS = new LinkedHashMap<>();

  static {
    port(16, Role.PHYSICAL, DAMAGE, "symbol_error", "port_rcv_errors");
    port(8, Role.PHYSICAL, new Limit(1L, null, 10L), "link_error_recovery");
    port(4, Role.PHYSICAL, new Limit(null, null, 1L), "local_link_integrity_errors");
    port(4, Role.PHYSICAL, new Limit(1L, null, 10L), "excessive_buffer_overrun_errors");
    port(8, Role.FLAP, FLAPS, Counter.LINK_DOWNED);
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
    hardware(32, Role.OTHER, null, OUT_OF_SEQUENCE, "duplicate_request", "rnr_nak_retry_err");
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
            ObservedSignal.Type.GAUGE,
            FindingKind.ADAPTER_HOT,
            ObservedSignal.SENSORS_OWN,
            Unit.CELSIUS));
    add(new Counter(PCIE_CORRECTABLE, Directory.NONE, 64, Role.PCIE, warnsAt(100)));
    add(new Counter(PCIE_NONFATAL, Directory.NONE, 64, Role.PCIE, warnsAt(1)));
    add(new Counter(PCIE_FATAL, Directory.NONE, 64, Role.PCIE, warnsAt(1)));

    add(new Counter(CARRIER_DOWN, Directory.NONE, 64, Role.OTHER, null));

    // The kernel log
    add(ObservedSignal.fault(ADAPTER_FAULT, FindingKind.ADAPTER_FAULT, Bearing.DIRECT));
    add(ObservedSignal.fault(COMMAND_TIMEOUT, FindingKind.ADAPTER_FAULT, Bearing.UNSURE));
    add(
        ObservedSignal.gauge(
            ADAPTER_STALLED,
            ObservedSignal.Type.GAUGE,
            FindingKind.ADAPTER_FAULT,
            60,
            Unit.MINUTES));
    add(ObservedSignal.warning(ADAPTER_PROBLEM, FindingKind.ADAPTER_WARNING, Bearing.DIRECT));
    add(ObservedSignal.warning(SLOT_POWER, FindingKind.ADAPTER_WARNING, Bearing.MARGIN));
    add(ObservedSignal.warning(ADAPTER_HEAT, FindingKind.ADAPTER_HOT, Bearing.DIRECT));
    add(ObservedSignal.warning(MODULE_EVENT, FindingKind.MODULE_ALARM, Bearing.DIRECT));
    add(ObservedSignal.warning(PCIE_ERROR, FindingKind.PCIE_ERRORS, Bearing.DIRECT));
    add(ObservedSignal.warning(PCIE_CORRECTION, FindingKind.PCIE_ERRORS, Bearing.MARGIN));

    // mlxlink
    add(ObservedSignal.margin(RAW_BER, FindingKind.SIGNAL_DEGRADED, 1e-6, Unit.RATIO));
    add(ObservedSignal.margin(RAW_BER_CLIMB, FindingKind.SIGNAL_DEGRADED, 30, Unit.TIMES));
    add(ObservedSignal.margin(EFFECTIVE_BER, FindingKind.SIGNAL_DEGRADED, 1e-12, Unit.RATIO));
    module(MODULE_TEMPERATURE, Unit.CELSIUS);
    module(MODULE_VOLTAGE, Unit.VOLTS);
    module(MODULE_BIAS, Unit.MILLIAMPERES);
    module(MODULE_RX_POWER, Unit.DBM);
    module(MODULE_TX_POWER, Unit.DBM);

    // ethtool
    ethtool(
        Role.PHYSICAL, DAMAGE, "rx_crc_errors_phy", "rx_symbol_err_phy", "rx_pcs_symbol_err_phy");
    ethtool(Role.FLAP, FLAPS, "link_down_events_phy");
    ethtool(
        Role.DISCARD, warnsAt(1), "tx_pause_storm_warning_events", "tx_pause_storm_error_events");
    for (String name : List.of(PAUSE_TIME, PAUSING_TIME)) {
      add(
          ObservedSignal.gauge(
              name, ObservedSignal.Type.PERIODIC_GAUGE, FindingKind.CONGESTION, 5, Unit.PERCENT));
    }
  }

  private Catalogue() {}

  /** The rows of one type, in the order above. */
  public static <S extends Signal> List<S> rows(Class<S> type) {
    return ROWS.values().stream().filter(type::isInstance).map(type::cast).toList();
  }

  public static @Nullable Signal row(String name) {
    return ROWS.get(name);
  }

  public static boolean canClose(String name) {
    Signal row = ROWS.get(name);
    return row != null && row.canClose();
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

  private static void ethtool(Role role, Limit limit, String... names) {
    for (String name : names) {
      add(new Counter(name, Directory.PROGRAM, 64, role, limit));
    }
  }

  private static void module(String name, Unit unit) {
    add(ObservedSignal.margin(name, FindingKind.MODULE_ALARM, ObservedSignal.SENSORS_OWN, unit));
  }

  private static void add(Signal row) {
    ROWS.put(row.name(), row);
  }
}
