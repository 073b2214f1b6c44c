package io.bhealth.model;

import java.util.Map;
import java.util.TreeMap;

/**
 * The limits that windows are judged by.
 *
 * @param counters by sysfs name, for error counters; only physical ones and flaps may fail
 * @param waitPerWord the port_xmit_wait ticks for each data word sent that mean congestion
 * @param noticesPerMegabyte the RoCE congestion marks or notices for each MB moved that mean it
 */
public record Limits(Map<String, Limit> counters, double waitPerWord, double noticesPerMegabyte) {
  public static Limits defaults() {
    Map<String, Limit> counters = new TreeMap<>();
    for (Counter counter : Counter.catalogue()) {
      if (counter.role().isError()) {
        counters.put(counter.name(), defaultFor(counter.name()));
      }
    }
    return new Limits(counters, 0.01, 1);
  }

  private static Limit defaultFor(String counter) {
    return switch (counter) {
      case "symbol_error", "port_rcv_errors" -> new Limit(10L, 1L, 120L);
      case "link_error_recovery", "excessive_buffer_overrun_errors" -> new Limit(1L, null, 10L);
      case "local_link_integrity_errors" -> new Limit(null, null, 1L);
      case Counter.LINK_DOWNED -> new Limit(1L, null, 2L);
      case "port_rcv_remote_physical_errors" -> new Limit(10L, null, null);
      // Each of these is a connection given up for good.
      case "req_transport_retries_exceeded", "req_rnr_retries_exceeded", "max_retry_exceeded" ->
          new Limit(1L, null, null);
      default -> new Limit(100L, null, null);
    };
  }
}
