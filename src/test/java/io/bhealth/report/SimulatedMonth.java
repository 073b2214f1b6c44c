package io.bhealth.report;

import io.bhealth.model.Counter;
import io.bhealth.model.Decision;
import io.bhealth.model.Delta;
import io.bhealth.model.Epoch;
import io.bhealth.model.Link;
import io.bhealth.model.LinkState;
import io.bhealth.model.Moment;
import io.bhealth.model.PortId;
import io.bhealth.model.PortName;
import io.bhealth.model.PortSample;
import io.bhealth.model.PortStatus;
import io.bhealth.model.Rise;
import io.bhealth.model.Sample;
import io.bhealth.model.fabric.Cable;
import io.bhealth.model.fabric.CableStep;
import io.bhealth.model.fabric.HostEnd;
import io.bhealth.model.fabric.SwitchPort;
import io.bhealth.store.Cables;
import io.bhealth.store.RecordKey;
import io.bhealth.store.Store;
import io.bhealth.store.Tables;
import io.bhealth.testing.ScriptedHost;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;

/**
 * A month of 1,000 hosts' links, from a seed. Healthy links differ widely, accidents happen, and
 * some things look bad without being the host's fault.
 */
final class SimulatedMonth {
  static final int HOSTS = 1_000;
  static final int PER_LEAF = 25;
  static final int DAYS = 30;
  static final int HOURS = DAYS * 24;

  /** The ways in which hardware is marginal. */
  enum Fault {
    DIRTY_CONNECTOR,
    AGEING_OPTIC,
    HEAT_UNDER_LOAD,
    LOOSE_PLUG,
    WEAK_TRANSMITTER,
    RETRAINING,
    COMES_BACK_BAD,
    BAD_MEMORY,
    CRASHES_LATELY,
    BAD_UPLINK
  }

  private static final PortName PORT = new PortName("mlx5_0", 1);
  private static final int UPLINKS = 8;

  final Map<Fault, Integer> planted = new EnumMap<>(Fault.class);
  private final Random random;
  private final Instant start;
  private long sequence = 1_000;

  SimulatedMonth(long seed, boolean plant, Instant end) {
    random = new Random(new SplittableRandom(seed).nextLong());
    start = end.minus(Duration.ofDays(DAYS));
    if (plant) {
      int[] hosts = random.ints(0, HOSTS).distinct().limit(Fault.values().length).toArray();
      Arrays.stream(Fault.values()).forEach(fault -> planted.put(fault, hosts[planted.size()]));
    }
  }

  static String name(int host) {
    return "n%04d".formatted(host);
  }

  /** What the list should call a planted fault. */
  String nameOf(Fault fault) {
    int host = planted.get(fault);
    return fault == Fault.BAD_UPLINK ? uplink(host / PER_LEAF, 0).toString() : name(host);
  }

  void writeTo(Path file) throws SQLException {
    try (Store store = Store.openAndMigrate(file.toString())) {
      store.update(
          tables -> {
            addHosts(tables);
            addBackground(tables);
            planted.forEach((fault, host) -> plant(tables, fault, host));
          });
    }
    new SimulatedJobs(random, start, planted).writeTo(file);
  }

  private void addHosts(Tables tables) {
    List<Cables.Plug> plugs = new ArrayList<>();
    for (int host = 0; host < HOSTS; host++) {
      PortStatus port =
          new PortStatus(PORT, "0x%016x".formatted(host), null, true, link(host), null, null, null);
      Sample sample =
          new Sample(
              name(host),
              new Epoch("state", 1, at(0)),
              0,
              at(HOURS),
              null,
              List.of(new PortSample(port, Map.of())),
              List.of(),
              List.of(),
              null);
      tables.samples().add(sample, sample.at().time(), true);
      tables.hosts().advance(sample, sample.at().time(), start, "", Duration.ZERO);
      tables.cables().claimPorts(sample);
      plugs.add(new Cables.Plug(name(host), PORT, leafPort(host)));
    }
    tables.cables().replacePlugs(plugs);
  }

  private void addBackground(Tables tables) {
    for (int host = 0; host < HOSTS; host++) {
      // The older fifth of the cluster is noisier by design.
      double usual = host < HOSTS / 5 ? 0.3 : 0.05;
      for (int hour : hours(usual * Math.exp(random.nextGaussian()))) {
        rise(tables, host, hour, "symbol_error", burst(1.5));
      }
      for (int hour : hours(usual * Math.exp(random.nextGaussian()))) {
        atSwitch(tables, host, hour, Map.of("symbol_error", burst(1.5)));
      }
      // Someone knocks a cable.
      for (int hour : hours(0.001)) {
        rise(tables, host, hour, "symbol_error", burst(2_000));
        rise(tables, host, hour, "link_downed", 2);
        close(tables, host, hour);
      }
      // Reboots: a few hosts are reinstalled nearly every day.
      for (int hour : hours(host % 100 == 7 ? 0.8 : 0.03)) {
        atSwitch(tables, host, hour, Map.of("link_downed", 1L, "symbol_error", burst(200)));
      }
      // Hot spots, and those downstream of a bad link.
      for (int hour : hours(host % 40 == 3 ? 2 : 0.01)) {
        rise(tables, host, hour, "port_xmit_discards", burst(900));
        rise(tables, host, hour, "port_rcv_remote_physical_errors", burst(50));
        rise(tables, host, hour, "local_ack_timeout_err", burst(200));
      }
    }
    int restarted = random.nextInt(HOSTS / PER_LEAF);
    for (int hour : random.ints(3, 0, HOURS).toArray()) {
      for (int host = restarted * PER_LEAF; host < (restarted + 1) * PER_LEAF; host++) {
        rise(tables, host, hour, "link_downed", 1);
        close(tables, host, hour);
      }
    }
    for (int leaf = 0; leaf < HOSTS / PER_LEAF; leaf++) {
      for (int spine = 0; spine < UPLINKS; spine++) {
        for (int hour : hours(0.1 * Math.exp(random.nextGaussian()))) {
          step(
              tables,
              uplink(leaf, spine),
              null,
              hour,
              Map.of("symbol_error", burst(1.5), "port_xmit_discards", burst(300)));
        }
      }
    }
  }

  private void plant(Tables tables, Fault fault, int host) {
    switch (fault) {
      case DIRTY_CONNECTOR ->
          hours(between(5, 20)).forEach(hour -> rise(tables, host, hour, "symbol_error", burst(2)));
      case AGEING_OPTIC -> {
        double doublingHours = 24 * between(3, 7);
        hours(between(10, 24)).stream()
            .filter(hour -> random.nextDouble() < Math.pow(2, (hour - HOURS) / doublingHours))
            .forEach(hour -> rise(tables, host, hour, "symbol_error", burst(3)));
      }
      case HEAT_UNDER_LOAD ->
          hours(between(2, 4)).stream()
              .filter(hour -> hour % 24 >= 12 && hour % 24 < 18)
              .forEach(hour -> rise(tables, host, hour, "port_rcv_errors", burst(30)));
      case LOOSE_PLUG ->
          hours(between(0.25, 0.5)).forEach(hour -> rise(tables, host, hour, "link_downed", 1));
      case WEAK_TRANSMITTER ->
          hours(between(3, 12))
              .forEach(hour -> atSwitch(tables, host, hour, Map.of("symbol_error", burst(4))));
      case RETRAINING ->
          hours(between(0.3, 1))
              .forEach(hour -> rise(tables, host, hour, "link_error_recovery", burst(1.5)));
      case COMES_BACK_BAD -> {
        for (int hour : random.ints(3 + random.nextInt(3), 0, HOURS).toArray()) {
          rise(tables, host, hour, "symbol_error", 120 + burst(500));
          close(tables, host, hour);
        }
      }
      case BAD_UPLINK ->
          hours(between(3, 12))
              .forEach(
                  hour ->
                      step(
                          tables,
                          uplink(host / PER_LEAF, 0),
                          null,
                          hour,
                          Map.of("symbol_error", burst(4))));
      case BAD_MEMORY, CRASHES_LATELY -> {
        // These show only in their jobs.
      }
    }
  }

  private void rise(Tables tables, int host, int hour, String counter, long amount) {
    double load = random.nextDouble() < 0.1 ? 0 : between(0.05, 0.8);
    tables
        .rises()
        .addReported(
            new RecordKey(name(host), "state", sequence++),
            List.of(
                new Rise(PORT, counter, amount, false, at(hour), at(hour + 1), load, List.of())));
  }

  private void atSwitch(Tables tables, int host, int hour, Map<String, Long> amounts) {
    step(
        tables,
        new Cable(Cable.End.SWITCH, leafPort(host), null, name(host)),
        new HostEnd(name(host), new PortId(PORT, null, null), null),
        hour,
        amounts);
  }

  private void step(Tables tables, Cable cable, HostEnd host, int hour, Map<String, Long> amounts) {
    Map<String, Delta> deltas = new TreeMap<>();
    amounts.forEach((counter, amount) -> deltas.put(counter, Delta.of(amount, false)));
    Delta words = Delta.of((long) (between(0.05, 0.8) * 4.5e13), false);
    deltas.put(Counter.XMIT_DATA, words);
    deltas.put(Counter.RCV_DATA, words);
    tables
        .cables()
        .addStep(
            new CableStep(
                cable,
                host,
                at(hour).time(),
                at(hour + 1).time(),
                ScriptedHost.FULL,
                start,
                null,
                null,
                deltas,
                null));
  }

  private void close(Tables tables, int host, int hour) {
    tables
        .decisions()
        .add(
            new Decision(
                at(hour + 1).time(),
                name(host),
                Decision.Action.CLOSE,
                "mlx5_0/1 failed",
                List.of(),
                List.of()));
  }

  /** The hours in which something happens that happens so many times a day. */
  private List<Integer> hours(double perDay) {
    List<Integer> hours = new ArrayList<>();
    for (double hour = gap(perDay); hour < HOURS; hour += gap(perDay)) {
      hours.add((int) hour);
    }
    return hours;
  }

  private double gap(double perDay) {
    return random.nextExponential() * 24 / perDay;
  }

  private long burst(double mean) {
    return 1 + Math.round(random.nextExponential() * (mean - 1));
  }

  private double between(double low, double high) {
    return random.nextDouble(low, high);
  }

  private Moment at(int hour) {
    return new Moment("boot", Duration.ofHours(hour), start.plus(Duration.ofHours(hour)));
  }

  private static Link link(int host) {
    return new Link(LinkState.ACTIVE, host < HOSTS / 5 ? 100.0 : 400.0, 4);
  }

  private static SwitchPort leafPort(int host) {
    return leaf(host / PER_LEAF, host % PER_LEAF + 1);
  }

  private static SwitchPort leaf(int leaf, int port) {
    return new SwitchPort("0xa%015x".formatted(leaf), "leaf%02d".formatted(leaf), port);
  }

  private static Cable uplink(int leaf, int spine) {
    SwitchPort far = new SwitchPort("0xb%015x".formatted(spine), "spine" + spine, leaf + 1);
    return new Cable(Cable.End.SWITCH, leaf(leaf, PER_LEAF + spine + 1), far, far.name());
  }
}
