package io.bhealth.metrics;

import io.bhealth.ib.CounterSet;
import io.bhealth.model.Counter;
import io.bhealth.model.metric.Metric;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The counter files that become metrics, and their names in each output. */
final class CounterMetrics {
  /** A file's two metrics: Datadog gets the register, and Prometheus the total. */
  record Pair(Metric register, Metric total) {}

  // What Datadog's check reads beyond the counters that bhealth measures.
  private static final String MORE_COUNTERS =
      """
      port_rcv_discards
      unicast_xmit_packets unicast_rcv_packets multicast_xmit_packets multicast_rcv_packets
      port_unicast_xmit_packets port_unicast_rcv_packets
      port_multicast_xmit_packets port_multicast_rcv_packets
      port_xmit_data_64 port_rcv_data_64 port_xmit_packets_64 port_rcv_packets_64
      """;
  private static final String MORE_HW_COUNTERS =
      """
      rx_write_requests rx_read_requests rx_atomic_requests rx_dct_connect
      req_remote_access_errors req_remote_invalid_request req_cqe_flush_error
      resp_remote_access_errors resp_local_length_error resp_cqe_flush_error
      roce_adp_retrans_to roce_slow_restart roce_slow_restart_cnps roce_slow_restart_trans
      send_wrs send_bytes recv_wrs recv_bytes
      rdma_read_wrs rdma_read_bytes rdma_read_wr_err rdma_read_resp_bytes
      rdma_write_wrs rdma_write_bytes rdma_write_wr_err rdma_write_recv_bytes retrans_bytes
      lifespan link_down_events_phy rx_buff_alloc_err rx_wqe_err rx_out_of_buffer
      rx_cqe_compress_blks rx_cqe_compress_pkts rx_mpwqe_filler rx_mpwqe_frag
      rx_vport_unicast_bytes rx_vport_unicast_packets
      rx_vport_multicast_bytes rx_vport_multicast_packets
      tx_vport_unicast_bytes tx_vport_unicast_packets
      """;
  private static final Pattern WORDS_OF_DATA = Pattern.compile("port_(xmit|rcv)_data(_64)?");
  private static final Pattern CAMEL_HUMP = Pattern.compile("(?<=[a-z0-9])(?=[A-Z])");
  private static final Pattern NOT_IN_A_NAME = Pattern.compile("[^a-z0-9]+");

  private CounterMetrics() {}

  static CounterSet defaults() {
    return CounterSet.catalogue()
        .plus(List.of(MORE_COUNTERS.split("\\s")), List.of(MORE_HW_COUNTERS.split("\\s")));
  }

  static Map<String, Pair> of(CounterSet files) {
    Map<String, Pair> pairs = new TreeMap<>();
    files.hwCounters().forEach(file -> pairs.put(file, pair(file, true)));
    files.counters().forEach(file -> pairs.put(file, pair(file, false)));
    return pairs;
  }

  static double unsigned(long value) {
    return value < 0 ? value + 0x1p64 : (double) value;
  }

  private static Pair pair(String file, boolean hardware) {
    String path = (hardware ? "hw_counters/" : "counters/") + file;
    String words = CAMEL_HUMP.matcher(file).replaceAll("_").toLowerCase(Locale.ROOT);
    String name =
        HostMetrics.PREFIX
            + (hardware ? "rdma_" : "")
            + NOT_IN_A_NAME.matcher(words).replaceAll("_");
    return new Pair(
        new Metric(
            "infiniband." + (hardware ? "rdma." : "") + file,
            null,
            Metric.Type.GAUGE,
            1,
            "The port's " + path + ", as read."),
        total(file, name, path));
  }

  private static Metric total(String file, String name, String path) {
    if (file.equals("lifespan")) {
      return new Metric(
          null, name + "_seconds", Metric.Type.GAUGE, 0.001, "How long hw_counters are cached.");
    }
    // Broadcom's active_* files count what is in use now.
    if (file.startsWith("active_")) {
      return new Metric(null, name, Metric.Type.GAUGE, 1, "The port's " + path + ".");
    }
    if (WORDS_OF_DATA.matcher(file).matches()) {
      return new Metric(
          null, name + "_bytes_total", Metric.Type.COUNTER, 4, "The port's " + path + " in bytes.");
    }
    boolean resettable = Counter.named(file).filter(Counter::isResettable).isPresent();
    return new Metric(
        null,
        name.endsWith("_total") ? name : name + "_total",
        Metric.Type.COUNTER,
        1,
        "The port's " + path + (resettable ? ", carried through resets." : "."));
  }
}
