package io.bhealth.metrics;

import io.bhealth.config.Config;
import io.bhealth.config.DogStatsdConfig.CollectionType;
import io.bhealth.config.DogStatsdConfig.Values;
import io.bhealth.host.Deadline;
import io.bhealth.host.Observer;
import io.bhealth.ib.CounterSet;
import io.bhealth.ib.GidTables;
import io.bhealth.ib.PortFiles;
import io.bhealth.model.Counter;
import io.bhealth.model.PortName;
import io.bhealth.model.metric.DogStatsdFamily;
import io.bhealth.model.metric.Metric;
import io.bhealth.model.metric.Point;
import io.bhealth.window.Registers;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The series of Datadog's {@code infiniband} check. Each carries the port's whole description. */
final class InfinibandCheck {
  /** The gauges, and the totals whose rises are the {@code .count} series. */
  record Series(List<Point> gauges, List<SentTotals.Total> totals) {}

  private static final Metric STATE = gauge("port_state", "The logical state's number.");
  private static final Metric PHYS_STATE = gauge("port_phys_state", "The physical state's number.");
  private static final Metric RATE = gauge("port.rate", "The link's rate in bit/s.");
  static final List<Metric> OF_PORTS = List.of(STATE, PHYS_STATE, RATE);

  private static final Set<String> IN_BYTES_SINCE_VERSION_2 =
      Set.of(Counter.XMIT_DATA, Counter.RCV_DATA);
  private static final int BYTES_PER_WORD = 4;
  private static final Set<DogStatsdFamily> FAMILIES =
      Set.of(DogStatsdFamily.IB_PORTS, DogStatsdFamily.IB_COUNTERS, DogStatsdFamily.IB_HW_COUNTERS);

  private final Values values;
  private final CollectionType type;
  private final List<String> excludeStatus;
  private final Map<String, CounterMetrics.Pair> counters;
  private final boolean anySent;
  private final PortFiles files;
  private final GidTables gids;

  InfinibandCheck(Config config, CounterSet counters, InstantSource clock) {
    this.values = config.metrics().sent().values();
    this.type = config.metrics().sent().collectionType();
    this.excludeStatus = config.metrics().excludeStatus();
    this.counters = CounterMetrics.of(counters);
    this.anySent = !config.metrics().sent().excluded().containsAll(FAMILIES);
    this.files = new PortFiles(config.host().infinibandPath(), counters.counters());
    this.gids = new GidTables(config.host().infinibandPath(), clock);
  }

  Series of(List<Observer.Port> ports, Duration time) throws InterruptedIOException {
    Series series = new Series(new ArrayList<>(), new ArrayList<>());
    if (!anySent) {
      return series;
    }
    Deadline deadline = Deadline.after(time);
    List<PortName> names = ports.stream().map(port -> port.status().name()).toList();
    Map<PortName, PortFiles.Found> found =
        values.areDatadogs() ? files.read(names, time.dividedBy(2)) : Map.of();
    Map<PortName, GidTables.Table> tables = gids.read(names, deadline.left());
    for (Observer.Port port : ports) {
      PortName name = port.status().name();
      new OnePort(port, found.get(name), Objects.requireNonNull(tables.get(name)), series).add();
    }
    return series;
  }

  private static Metric gauge(String name, String help) {
    return new Metric("infiniband." + name, null, Metric.Type.GAUGE, 1, help);
  }

  /** Adds one port's series. */
  private final class OnePort {
    private final Observer.Port port;
    private final PortFiles.@Nullable Found found;
    private final Series series;
    private final Map<String, String> tags;
    private final List<String> otherGids;

    /** The port's files are read only for Datadog's values. */
    OnePort(
        Observer.Port port, PortFiles.@Nullable Found found, GidTables.Table table, Series series) {
      this.port = port;
      this.found = found;
      this.series = series;
      this.tags = PortTags.describing(port);
      this.otherGids =
          Stream.concat(others("gid_type", table.types()), others("netdev", table.netdevs()))
              .toList();
    }

    void add() {
      Double gbps = found != null ? found.rateGbps() : port.status().link().rateGbps();
      if (gbps != null || !values.areDatadogs()) {
        addGauge(RATE, tags, gbps == null ? null : gbps * 1e9);
      }
      addState("state", STATE, PortTags.state(port));
      addState("phys_state", PHYS_STATE, PortTags.physicalState(port));
      counters.forEach((file, pair) -> addCounter(file, pair.register()));
    }

    private void addState(String file, Metric metric, PortTags.@Nullable Numbered state) {
      if (excludeStatus.contains(file) || (state == null && values.areDatadogs())) {
        return;
      }
      if (state == null) {
        addGaugeIfWanted(metric, tags, null);
        return;
      }
      String word = values == Values.DATADOG2 ? PortTags.spelt(state.word()) : state.word();
      Map<String, String> tagged = PortTags.with(tags, "port_" + file, word);
      addGaugeIfWanted(metric, tagged, (double) state.number());
      // Each state is a series of its own, so a change of state is no rise.
      long number = state.number();
      addTotal(metric, tagged, file + "=" + number, number, number, 1);
    }

    /** One that cannot be read is left out: after a -1, its next value would look like a burst. */
    private void addCounter(String file, Metric metric) {
      int scale =
          values == Values.DATADOG2 && IN_BYTES_SINCE_VERSION_2.contains(file) ? BYTES_PER_WORD : 1;
      Long register = port.reading().values().get(file);
      Long raw = found != null ? found.counter(file, register) : register;
      if (raw != null) {
        addGaugeIfWanted(metric, tags, CounterMetrics.unsigned(raw) * scale);
      }
      // The total holds through bhealth's resets, which a difference of registers would not.
      if (raw != null && register != null) {
        addTotal(metric, tags, file, port.totals().get(file), register, scale);
      }
    }

    private void addGaugeIfWanted(Metric metric, Map<String, String> own, @Nullable Double value) {
      if (type != CollectionType.MONOTONIC_COUNT) {
        addGauge(metric, own, value);
      }
    }

    private void addGauge(Metric metric, Map<String, String> own, @Nullable Double value) {
      series.gauges().add(new Point(metric, own, value, otherGids));
    }

    private void addTotal(
        Metric gauge,
        Map<String, String> own,
        String name,
        @Nullable Long total,
        long register,
        int scale) {
      if (type != CollectionType.GAUGE) {
        Metric count =
            new Metric(gauge.datadog() + ".count", null, Metric.Type.RISE, 1, gauge.help());
        // With the GUID, an adapter that takes another's name does not take its totals.
        String key = port.status().name() + " " + port.status().guid() + " " + name;
        series
            .totals()
            .add(
                new SentTotals.Total(
                    key,
                    total,
                    register,
                    Registers.isPinned(name, register),
                    rise -> new Point(count, own, rise * scale, otherGids)));
      }
    }

    private Stream<String> others(String tag, List<String> texts) {
      return texts.stream()
          .map(PortTags::spelt)
          .filter(value -> !value.isEmpty() && !value.equals(tags.get(tag)))
          .distinct()
          .map(value -> tag + ":" + value);
    }
  }
}
