package io.bhealth.report;

import io.bhealth.config.Config;
import io.bhealth.config.ConfigException;
import io.bhealth.config.ConfigFile;
import io.bhealth.model.Counter;
import io.bhealth.model.fabric.FabricEnd;
import io.bhealth.model.fabric.FabricPort;
import io.bhealth.model.fabric.FabricReading;
import io.bhealth.model.fabric.Forwarding;
import io.bhealth.model.fabric.Sweep;
import io.bhealth.poller.SweepExaminer;
import io.bhealth.store.Store;
import io.bhealth.testing.ScriptedHost;
import io.bhealth.window.FabricOdometer;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Adds two sweeps to {@link BigStore}'s store, around job 1: the first ports of 2,048 hosts on 64
 * leaves under 32 spines, with errors on one uplink.
 */
public final class BigFabric {
  private static final int LEAVES = 64;
  private static final int PER_LEAF = 32;

  private final List<FabricPort> ports = new ArrayList<>();
  private final Map<String, byte[]> tables = new HashMap<>();

  private BigFabric() {
    for (int leaf = 0; leaf < LEAVES; leaf++) {
      for (int slot = 0; slot < PER_LEAF; slot++) {
        int host = leaf * PER_LEAF + slot + 1;
        FabricEnd adapter = new FabricEnd("0xa088c203%06x00".formatted(host), 1);
        ports.add(
            new FabricPort(
                adapter,
                "",
                false,
                "n%05d mlx5_0".formatted(host),
                adapter.node(),
                host,
                ScriptedHost.FULL,
                end(leaf, slot + 1)));
        plug(leaf, slot + 1, adapter);
        plug(leaf, PER_LEAF + slot + 1, end(LEAVES + slot, leaf + 1));
        plug(LEAVES + slot, leaf + 1, end(leaf, PER_LEAF + slot + 1));
        for (int node = 0; node < LEAVES + PER_LEAF; node++) {
          int out = node >= LEAVES ? leaf + 1 : node == leaf ? slot + 1 : PER_LEAF + slot + 1;
          tables
                  .computeIfAbsent(end(node, 0).node(), unused -> new byte[LEAVES * PER_LEAF + 1])[
                  host] =
              (byte) out;
        }
      }
    }
  }

  public static void main(String[] arguments) throws ConfigException {
    Config config = ConfigFile.read(Path.of(arguments[0]));
    BigFabric fabric = new BigFabric();
    Sweep before =
        FabricOdometer.advance(
            null, fabric.read(Instant.now().minus(Duration.ofMinutes(70)), 0), false);
    Sweep after = FabricOdometer.advance(before, fabric.read(Instant.now(), 5000), false);
    try (Store store = Store.openAndMigrate(config.store())) {
      store.update(
          tables ->
              Stream.of(before, after)
                  .forEach(
                      sweep ->
                          tables.sweeps().add(sweep, new Forwarding(fabric.tables), null, null)));
      new SweepExaminer(config, store).examineNew();
    }
  }

  private FabricReading read(Instant time, long uplinkErrors) {
    Map<String, Long> clean =
        Counter.catalogue().stream()
            .filter(counter -> counter.directory() == Counter.Directory.COUNTERS)
            .collect(
                Collectors.toMap(
                    Counter::name,
                    counter ->
                        counter.role() == Counter.Role.TRAFFIC
                            ? time.toEpochMilli() * 1_000_000
                            : 0));
    Map<FabricEnd, Map<String, Long>> values = new HashMap<>();
    ports.forEach(port -> values.put(port.end(), new HashMap<>(clean)));
    values.get(end(0, PER_LEAF + 1)).put("symbol_error", uplinkErrors);
    return new FabricReading(time, ports, values, List.of());
  }

  private void plug(int node, int port, FabricEnd peer) {
    ports.add(
        new FabricPort(
            end(node, port),
            "",
            true,
            (node < LEAVES ? "leaf" : "spine") + node,
            null,
            0,
            ScriptedHost.FULL,
            peer));
  }

  private static FabricEnd end(int node, int port) {
    return new FabricEnd("0x%016x".formatted(node + 1), port);
  }
}
