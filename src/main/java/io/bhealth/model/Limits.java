package io.bhealth.model;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The limits that windows are judged by.
 *
 * @param counters by sysfs name, every counter whose rises are kept and judged; only physical ones
 *     and flaps may fail
 * @param waitPerWord the port_xmit_wait ticks for each data word sent that mean congestion
 * @param noticesPerMegabyte the RoCE congestion marks or notices for each MB moved that mean it
 * @param observed by name, the gauges and events, each with the limits in force
 * @param groups a host goes by the first that matches it, in place of these
 */
public record Limits(
    Map<String, Limit> counters,
    double waitPerWord,
    double noticesPerMegabyte,
    Map<String, ObservedSignal> observed,
    List<Group> groups) {

  /** Some hosts' own limits. */
  @Internal
  public record Group(HostGlob hosts, Limits limits) {}

  /** The same for all hosts. */
  public Limits(
      Map<String, Limit> counters,
      double waitPerWord,
      double noticesPerMegabyte,
      Map<String, ObservedSignal> observed) {
    this(counters, waitPerWord, noticesPerMegabyte, observed, List.of());
  }

  /** With the default limits for gauges and events. */
  public Limits(Map<String, Limit> counters, double waitPerWord, double noticesPerMegabyte) {
    this(counters, waitPerWord, noticesPerMegabyte, observedByDefault());
  }

  /** Those of one host, or of a cable that leads to none. */
  @Internal
  public Limits on(@Nullable String host) {
    for (Group group : groups) {
      if (host != null && group.hosts().matches(host)) {
        return group.limits();
      }
    }
    return this;
  }

  @Internal
  public Limits with(List<Group> newGroups) {
    return new Limits(counters, waitPerWord, noticesPerMegabyte, observed, List.copyOf(newGroups));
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
