package io.bhealth.sim;

import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * The one model of the registers at a cable's end, as a ConnectX-7 has them: {@code counters/} stop
 * at all-ones, and {@code hw_counters/} wrap. The widths are written out afresh rather than taken
 * from the product, which would hide its mistakes.
 */
public final class Counters {
  public static final String SYMBOL = "symbol_error";
  public static final String RECEIVE = "port_rcv_errors";
  public static final String RECOVERY = "link_error_recovery";
  public static final String DOWNED = "link_downed";
  public static final String UPSTREAM = "port_rcv_remote_physical_errors";
  public static final String DISCARDS = "port_xmit_discards";
  public static final String WAIT = "port_xmit_wait";

  private static final Map<String, Integer> SATURATING = new TreeMap<>();
  private static final Map<String, Integer> WRAPPING = new TreeMap<>();

  static {
    add(SATURATING, 4, "local_link_integrity_errors excessive_buffer_overrun_errors");
    add(SATURATING, 8, "link_error_recovery link_downed");
    add(SATURATING, 8, "port_xmit_constraint_errors port_rcv_constraint_errors");
    add(SATURATING, 16, "symbol_error port_rcv_errors port_rcv_remote_physical_errors");
    add(SATURATING, 16, "port_rcv_switch_relay_errors port_xmit_discards VL15_dropped");
    add(SATURATING, 32, "port_xmit_wait");
    add(SATURATING, 64, "port_xmit_data port_rcv_data port_xmit_packets port_rcv_packets");
    add(SATURATING, 64, "unicast_xmit_packets unicast_rcv_packets");
    add(SATURATING, 64, "multicast_xmit_packets multicast_rcv_packets");
    add(WRAPPING, 32, "rx_write_requests rx_read_requests rx_atomic_requests rx_dct_connect");
    add(WRAPPING, 32, "local_ack_timeout_err req_transport_retries_exceeded packet_seq_err");
    add(WRAPPING, 32, "out_of_sequence implied_nak_seq_err duplicate_request out_of_buffer");
    add(WRAPPING, 32, "rnr_nak_retry_err req_rnr_retries_exceeded req_remote_access_errors");
    add(WRAPPING, 32, "req_remote_invalid_request resp_remote_access_errors");
    add(WRAPPING, 32, "resp_local_length_error req_cqe_error resp_cqe_error");
    add(WRAPPING, 32, "req_cqe_flush_error resp_cqe_flush_error roce_adp_retrans");
    add(WRAPPING, 32, "roce_adp_retrans_to roce_slow_restart roce_slow_restart_cnps");
    add(WRAPPING, 32, "roce_slow_restart_trans");
    add(WRAPPING, 64, "rx_icrc_encapsulated");
  }

  private final Map<String, Long> values = new TreeMap<>();

  /** Says whether the counter moved. */
  public boolean raise(String counter, long amount) {
    long before = get(counter);
    values.put(counter, shown(counter, before + amount));
    return get(counter) != before;
  }

  public long get(String counter) {
    return values.getOrDefault(counter, 0L);
  }

  /** Each counter that has ever been raised. */
  public void forEach(BiConsumer<String, Long> action) {
    values.forEach(action);
  }

  /** What perfquery's reset does. */
  public void clear() {
    values.replaceAll((counter, value) -> isCleared(counter) ? 0 : value);
  }

  public void powerOn() {
    values.replaceAll((counter, value) -> 0L);
  }

  /** Whether it is one of {@code hw_counters/}, which sweeps do not see. */
  public static boolean wraps(String counter) {
    return WRAPPING.containsKey(counter);
  }

  public static Stream<String> names() {
    return Stream.concat(SATURATING.keySet().stream(), WRAPPING.keySet().stream());
  }

  /** A reset leaves traffic and transport counters alone. */
  static boolean isCleared(String counter) {
    return SATURATING.getOrDefault(counter, 64) < 64;
  }

  /** What a register holds once it has counted to a total. */
  static long shown(String counter, long total) {
    int bits = (wraps(counter) ? WRAPPING : SATURATING).get(counter);
    if (bits == 64) {
      return total;
    }
    long allOnes = (1L << bits) - 1;
    return wraps(counter) ? total & allOnes : Math.min(total, allOnes);
  }

  private static void add(Map<String, Integer> widths, int bits, String names) {
    Arrays.stream(names.split(" ")).forEach(name -> widths.put(name, bits));
  }
}
