package io.bhealth.model;

import java.util.Map;
import java.util.TreeMap;

/**
 * The limits that windows are judged by.
 *
 * @param counters by sysfs name, every counter whose rises are kept and judged; only physical ones
 *     and flaps may fail
 * @param waitPerWord the port_xmit_wait ticks for each data word sent that mean congestion
 * @param noticesPerMegabyte the RoCE congestion marks or notices for each MB moved that mean it
 * @param observed by name, the gauges and events, each with the limits in force
 */
public record Limits(
    Map<String, Limit> counters,
    double waitPerWord,
    double noticesPerMegabyte,
    Map<String, ObservedSignal> observed) {
  /** With the default limits for gauges and events. */
  public Limits(Map<String, Limit> counters, double waitPerWord, double noticesPerMegabyte) {
    this(counters, waitPerWord, noticesPerMegabyte, observedByDefault());
  }

  public static Limits defaults() {
    Map<String, Limit> counters = new TreeMap<>();
    for (Counter counter : Catalogue.rows(Counter.class)) {
      if (counter.limit() != null) {
        counters.put(counter.name(), counter.limit());
      }
    }
    return new Limits(counters, 0.01, 1);
  }

  private static Map<String, ObservedSignal> observedByDefault() {
    Map<String, ObservedSignal> observed = new TreeMap<>();
    Catalogue.rows(ObservedSignal.class).forEach(signal -> observed.put(signal.name(), signal));
    return observed;
  }
}
