package io.bhealth.campaign;

import java.util.Map;
import java.util.TreeMap;

/** The counters at one end of a cable. They stop at their maximum, as the hardware's do. */
final class Counters {
  static final String SYMBOL = "symbol_error";
  static final String RECEIVE = "port_rcv_errors";
  static final String RECOVERY = "link_error_recovery";
  static final String DOWNED = "link_downed";
  static final String UPSTREAM = "port_rcv_remote_physical_errors";
  static final String DISCARDS = "port_xmit_discards";
  static final String WAIT = "port_xmit_wait";

  private static final Map<String, Integer> BITS =
      Map.of(SYMBOL, 16, RECEIVE, 16, RECOVERY, 8, DOWNED, 8, UPSTREAM, 16, DISCARDS, 16, WAIT, 32);

  final Map<String, Long> values = new TreeMap<>();

  /** Says whether the counter moved. */
  boolean raise(String counter, long amount) {
    long before = get(counter);
    values.put(counter, Math.min(before + amount, (1L << BITS.getOrDefault(counter, 62)) - 1));
    return get(counter) != before;
  }

  long get(String counter) {
    return values.getOrDefault(counter, 0L);
  }

  /** What perfquery's reset does: traffic and transport counters stay. */
  void clear() {
    values.replaceAll((counter, value) -> BITS.containsKey(counter) ? 0 : value);
  }

  void powerOn() {
    values.replaceAll((counter, value) -> 0L);
  }
}
