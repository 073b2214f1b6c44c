package io.bhealth.metrics;

import io.bhealth.config.Config;
import io.bhealth.config.HostConfig;
import io.bhealth.host.Deadline;
import io.bhealth.host.Observer;
import io.bhealth.ib.CounterSet;
import io.bhealth.model.Expectation;
import io.bhealth.model.Internal;
import io.bhealth.model.Link;
import io.bhealth.model.LinkState;
import io.bhealth.model.PortName;
import io.bhealth.model.PortStatus;
import io.bhealth.model.metric.Metric;
import io.bhealth.model.metric.Point;
import io.bhealth.window.Registers;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A host's InfiniBand metrics. Prometheus keeps a port's description in one series, while {@link
 * InfinibandCheck} tags every series with it, so most values have a metric for each.
 */
public final class HostMetrics {
  static final String PREFIX = "bhealth_infiniband_";

  private static final double BYTES_PER_GIGABIT = 1e9 / 8;

  /** Each metric below enters itself. */
  private static final List<Metric> OF_PORTS = new ArrayList<>();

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

  /** The values now, and the totals whose rises are yet to be found. */
  record Look(List<Point> points, List<SentTotals.Total> totals) {}

  private final Observer observer;
  private final Map<String, CounterMetrics.Pair> counters;
  private final List<String> excludeStatus;
  private final InfinibandCheck check;
  private final SentTotals sent;

  public HostMetrics(Config config) {
    HostConfig host = config.host();
    CounterSet files =
        CounterMetrics.defaults()
            .plus(host.additionalCounters(), host.additionalHwCounters())
            .minus(host.excludeCounters(), host.excludeHwCounters());
    this.observer = new Observer(config, files);
    this.counters = CounterMetrics.of(files);
    this.excludeStatus = config.metrics().excludeStatus();
    this.check = new InfinibandCheck(config, files, Clock.systemUTC());
    this.sent = new SentTotals(host);
  }

  /** Every metric that a host can give with the default keys. */
  public static List<Metric> catalogue() {
    List<Metric> all = new ArrayList<>(InfinibandCheck.OF_PORTS);
    all.addAll(OF_PORTS);
    for (CounterMetrics.Pair pair : CounterMetrics.of(CounterMetrics.defaults()).values()) {
      all.add(pair.register());
      all.add(pair.total());
    }
    all.addAll(SourceMetrics.catalogue());
    return all;
  }

  /** Reads the ports within the time given. It writes nothing. */
  public List<Point> collect(Observer.Totals totals, Duration time) throws IOException {
    return collect(totals, true, time);
  }

  /** The same, with or without the series that only Datadog gets. */
  @Internal
  public List<Point> collect(Observer.Totals totals, boolean forDatadog, Duration time)
      throws IOException {
    Deadline deadline = Deadline.after(time);
    Look look = look(totals, forDatadog, deadline);
    List<Point> points = new ArrayList<>(look.points());
    points.addAll(sent.peek(look.totals(), deadline.left()));
    return points;
  }

  /** Without Datadog's series it spares the reads of the GID tables, which are many. */
  synchronized Look look(Observer.Totals totals, boolean forDatadog, Deadline deadline)
      throws IOException {
    Observer.View view = observer.look(totals, deadline);
    InfinibandCheck.Series datadog =
        check.of(forDatadog ? view.ports() : List.of(), deadline.left().dividedBy(2));
    List<Point> points = new ArrayList<>(datadog.gauges());
    for (Observer.Port port : view.ports()) {
      Map<String, String> labels = labels(port.status().name());
      addLink(port.status(), labels, PortTags.describing(port), points);
      addState("state", STATE, PortTags.state(port), labels, points);
      addState("phys_state", PHYS_STATE, PortTags.physicalState(port), labels, points);
      addCounters(port, labels, points);
    }
    points.addAll(SourceMetrics.of(view));
    points.add(UNANSWERED.at(Map.of(), (double) view.unanswered()));
    return new Look(points, datadog.totals());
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
        INFO.at(
            PortTags.with(
                PortTags.with(tags, "guid", port.guid()), "pci_address", port.pciAddress()),
            1.0));
    if (link.state() != LinkState.UNKNOWN) {
      points.add(UP.at(labels, link.state().isUp() ? 1.0 : 0.0));
    }
    points.add(EXPECTED.at(labels, expected == null ? 0.0 : 1.0));
    points.add(EXPECTED_RATE.at(labels, expected == null ? null : expected.rateGbps()));
    points.add(RATE.at(labels, rate));

    points.add(LANES.at(labels, lanes == null ? null : lanes.doubleValue()));
  }

  private void addState(
      String file,
      Metric metric,
      PortTags.@Nullable Numbered state,
      Map<String, String> labels,
      List<Point> points) {
    if (!excludeStatus.contains(file)) {
      points.add(metric.at(labels, state == null ? null : (double) state.number()));
    }
  }

  private void addCounters(Observer.Port port, Map<String, String> labels, List<Point> points) {
    counters.forEach(
        (file, pair) -> {
          Long raw = port.reading().values().get(file);
          if (raw != null || port.reading().unreadable().contains(file)) {
            Long total = port.totals().get(file);
            points.add(
                pair.total().at(labels, total == null ? null : CounterMetrics.unsigned(total)));
          }
          if (raw != null && Registers.isPinned(file, raw)) {
            points.add(PINNED.at(PortTags.with(labels, "counter", file), 1.0));
          }
        });
  }

  private static Metric prometheus(String name, double toBaseUnit, String help) {
    Metric metric = new Metric(null, PREFIX + name, Metric.Type.GAUGE, toBaseUnit, help);
    OF_PORTS.add(metric);
    return metric;
  }
}
