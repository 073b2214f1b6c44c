package io.bhealth.report;

import io.bhealth.config.Config;
import io.bhealth.config.ConfigException;
import io.bhealth.config.ConfigFile;
import io.bhealth.model.Counter;
import io.bhealth.model.Labels;
import io.bhealth.sim.FatTree;
import io.bhealth.sim.FatTree.Level;
import io.bhealth.sim.FatTree.Node;
import io.bhealth.store.Store;
import io.bhealth.testing.ScriptedFabric;
import io.bhealth.testing.ScriptedHost;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * Adds two sweeps to {@link BigStore}'s store, around job 1: the first ports of 2,048 hosts on 64
 * leaves under 32 spines, with errors on one uplink.
 */
public final class BigFabric {
  private BigFabric() {}

  public static void main(String[] arguments) throws ConfigException {
    Config config = ConfigFile.read(Path.of(arguments[0]));
    ScriptedFabric fabric =
        new ScriptedFabric(new FatTree(2048, 32, 32, 33, ScriptedHost.FULL, BigFabric::node));
    try (Store store = Store.openAndMigrate(config.store())) {
      for (Instant time : List.of(Instant.now().minus(Duration.ofMinutes(70)), Instant.now())) {
        Counter.catalogue().stream()
            .filter(counter -> counter.directory() == Counter.Directory.COUNTERS)
            .filter(counter -> counter.role() == Counter.Role.TRAFFIC)
            .forEach(counter -> fabric.setAll(counter.name(), time.toEpochMilli() * 1_000_000));
        fabric.sweep(config, store, time);
        fabric.set("leaf0", 33, "symbol_error", 5000);
      }
    }
  }

  private static Node node(Level level, int number) {
    if (level == Level.HOST) {
      String name = "n%05d".formatted(number);
      return new Node(name, "0xa088c203%06x00".formatted(number), number, name + " mlx5_0");
    }
    int index = level == Level.LEAF ? number - 1 : 63 + number;
    return new Node(Labels.of(level) + index, FatTree.hex(index + 1L), 0, Labels.of(level) + index);
  }
}
