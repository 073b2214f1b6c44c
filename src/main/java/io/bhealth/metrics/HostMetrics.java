package io.bhealth.metrics;

import io.bhealth.config.Config;
import io.bhealth.config.HostConfig;
import io.bhealth.host.Deadline;
import io.bhealth.host.Observer;
import io.bhealth.ib.CounterSet;
import io.bhealth.ib.PortAttributes.Attribute;
import io.bhealth.model.Expectation;
import io.bhealth.model.Link;
import io.bhealth.model.LinkState;
import io.bhealth.model.PortName;
import io.bhealth.model.PortStatus;
import io.bhealth.model.metric.Metric;
import io.bhealth.model.metric.Point;
import io.bhealth.window.Registers;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A host's InfiniBand metrics. Datadog's check tags every series with the port's description, while
 * Prometheus keeps that in one series, so most values have a metric for each.
 */
public final class HostMetrics {
  static final String PREFIX = "bhealth_infiniband_";

  private static final double BYTES_PER_GIGABIT = 1e9 / 8;

  /** Each metric below enters itself. */
  private static final List<Metric> OF_PORTS = new ArrayList<>();

  private static final Metric DATADOG_STATE = datadog("port_state", "The logical state's number.");
  private static final Metric DATADOG_PHYS_STATE =
      datadog("port_phys_state", "The physical state's number.");
  private static final Metric DATADOG_RATE = datadog("port.rate", "The link's rate in bit/s.");
  private static final Metric INFO = prometheus("port_info", 1, "Describes the port. Always 1.");
  private static final Metric UP =
      prometheus("port_up", 1, "1 if the port is active, 0 if it is not or has gone missing.");
  private static final Metric EXPECTED =
      prometheus("port_expected", 1, "1 if a rule or the port's history says it should be up.");
  private static final Metric STATE =
      prometheus("port_state", 1, "The logical state: 1 down, 2 init, 3 armed, 4 active.");
  private static final Metric PHYS_STATE =
      prometheus("port_phys_state", 1, "The physical state: 2 polling, 3 disabled, 5 link up.");
  private static final Metric RATE =
      prometheus("port_rate_bytes_per_second", BYTES_PER_GIGABIT, "The trained link's rate.");
  private static final Metric EXPECTED_RATE =
      prometheus(
          "port_expected_rate_bytes_per_second",
          BYTES_PER_GIGABIT,
          "The rate that a rule or the port's history asks for.");
  private static final Metric LANES = prometheus("port_lanes", 1, "The trained link's width.");
  private static final Metric PINNED =
      prometheus("pinned", 1, "1 for a counter that is stuck at its maximum, and so left out.");
  private static final Metric UNANSWERED =
      prometheus("unanswered_reads", 1, "Files and adapters that did not answer in time.");

  private static final Pattern NUMBERED = Pattern.compile("(\\d{1,2}): *(.*)");
  private static final Pattern NOT_IN_A_TAG = Pattern.compile("[^a-z0-9_.-]+");
  private static final Pattern OUTER_UNDERSCORES = Pattern.compile("^_+|_+$");

  private final Observer observer;
  private final Map<String, CounterMetrics.Pair> counters;
  private final List<String> excludeStatus;

  public HostMetrics(Config config) {
    HostConfig host = config.host();
    CounterSet files =
        CounterMetrics.defaults()
            .plus(host.additionalCounters(), host.additionalHwCounters())
            .minus(host.excludeCounters(), host.excludeHwCounters());
    this.observer = new Observer(config, files);
    this.counters = CounterMetrics.of(files);
    this.excludeStatus = config.metrics().excludeStatus();
  }

  /** Every metric that a host can give with the default keys. */
  public static List<Metric> catalogue() {
    List<Metric> all = new ArrayList<>(OF_PORTS);
    for (CounterMetrics.Pair pair : CounterMetrics.of(CounterMetrics.defaults()).values()) {
      all.add(pair.register());
      all.add(pair.total());
    }
    all.addAll(SourceMetrics.catalogue());
    return all;
  }

  /** Reads the ports within the time given. It writes nothing. */
  public synchronized List<Point> collect(Observer.Totals totals, Duration time)
      throws IOException {
    Observer.View view = observer.look(totals, Deadline.after(time));
    List<Point> points = new ArrayList<>();
    for (Observer.Port port : view.ports()) {
      Map<String, String> labels = labels(port.status().name());
      Map<String, String> tags = described(labels, port);
      addLink(port.status(), labels, tags, points);
      addStates(port, labels, tags, points);
      addCounters(port, labels, tags, points);
    }
    points.addAll(SourceMetrics.of(view));
    points.add(UNANSWERED.at(Map.of(), (double) view.unanswered()));
    return points;
  }

  static Map<String, String> labels(PortName port) {
    return Map.of("device", port.device(), "port", Integer.toString(port.number()));
  }

  private static void addLink(
      PortStatus port, Map<String, String> labels, Map<String, String> tags, List<Point> points) {
    Link link = port.link();
    Double rate = link.rateGbps();
    Integer lanes = link.width();
    Expectation expected = port.expected();
    points.add(
        INFO.at(with(with(tags, "guid", port.guid()), "pci_address", port.pciAddress()), 1.0));
    if (link.state() != LinkState.UNKNOWN) {
      points.add(UP.at(labels, link.state().isUp() ? 1.0 : 0.0));
    }
    points.add(EXPECTED.at(labels, expected == null ? 0.0 : 1.0));
    points.add(EXPECTED_RATE.at(labels, expected == null ? null : expected.rateGbps()));
    points.add(RATE.at(labels, rate));
    points.add(DATADOG_RATE.at(tags, rate == null ? null : rate * 1e9));
    points.add(LANES.at(labels, lanes == null ? null : lanes.doubleValue()));
  }

  private void addStates(
      Observer.Port port,
      Map<String, String> labels,
      Map<String, String> tags,
      List<Point> points) {
    if (!excludeStatus.contains("state")) {
      LinkState state = port.status().link().state();
      int index = LinkState.BY_NUMBER.indexOf(state);
      Double number = index < 0 ? null : Double.valueOf(index);
      points.add(STATE.at(labels, number));
      points.add(
          DATADOG_STATE.at(with(tags, "port_state", number == null ? null : state.name()), number));
    }
    if (!excludeStatus.contains("phys_state")) {
      Matcher state = NUMBERED.matcher(port.attributes().getOrDefault(Attribute.PHYS_STATE, ""));
      Double number = state.matches() ? Double.valueOf(state.group(1)) : null;
      points.add(PHYS_STATE.at(labels, number));
      points.add(
          DATADOG_PHYS_STATE.at(
              with(tags, "port_phys_state", number == null ? null : state.group(2)), number));
    }
  }

  private void addCounters(
      Observer.Port port,
      Map<String, String> labels,
      Map<String, String> tags,
      List<Point> points) {
    counters.forEach(
        (file, pair) -> {
          Long raw = port.reading().values().get(file);
          if (raw != null || port.reading().unreadable().contains(file)) {
            points.add(pair.register().at(tags, unsigned(raw)));
            points.add(pair.total().at(labels, unsigned(port.totals().get(file))));
          }
          if (raw != null && Registers.isPinned(file, raw)) {
            points.add(PINNED.at(with(labels, "counter", file), 1.0));
          }
        });
  }

  /** Spelt as Datadog's check spells them: {@code 1: CA} is {@code ca}. */
  private static Map<String, String> described(Map<String, String> labels, Observer.Port port) {
    Map<String, String> tags = new TreeMap<>(labels);
    port.attributes()
        .forEach(
            (attribute, text) -> {
              if (attribute != Attribute.PHYS_STATE) {
                Matcher numbered = NUMBERED.matcher(text);
                String value = numbered.matches() ? numbered.group(2) : text;
                String tag = NOT_IN_A_TAG.matcher(value.toLowerCase(Locale.ROOT)).replaceAll("_");
                tags.put(
                    attribute.name().toLowerCase(Locale.ROOT),
                    OUTER_UNDERSCORES.matcher(tag).replaceAll(""));
              }
            });
    return tags;
  }

  private static Map<String, String> with(
      Map<String, String> tags, String name, @Nullable String value) {
    Map<String, String> more = new TreeMap<>(tags);
    if (value != null) {
      more.put(name, value);
    }
    return more;
  }

  private static @Nullable Double unsigned(@Nullable Long value) {
    return value == null ? null : Double.valueOf(value < 0 ? value + 0x1p64 : (double) value);
  }

  private static Metric datadog(String name, String help) {
    return listed(new Metric("infiniband." + name, null, Metric.Type.GAUGE, 1, help));
  }

  private static Metric prometheus(String name, double toBaseUnit, String help) {
    return listed(new Metric(null, PREFIX + name, Metric.Type.GAUGE, toBaseUnit, help));
  }

  private static Metric listed(Metric metric) {
    OF_PORTS.add(metric);
    return metric;
  }
}
