package io.bhealth.report;

import io.bhealth.model.Counter;
import io.bhealth.testing.DumpText;
import io.bhealth.testing.ScriptedFabric;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Two leaves whose counters move on five minutes at a time, with n5 as a slow receiver at will. */
final class CongestedFabric {
  private static final long HALF_A_WINDOW_OF_TICKS = 937_500_000_000L;

  final ScriptedFabric fabric = new ScriptedFabric(2);
  private final StoredCluster cluster;
  private long ticks;
  private long words;

  CongestedFabric(StoredCluster cluster) {
    this.cluster = cluster;
  }

  /** Lets a window pass in which n5 received at some rate. */
  CongestedFabric pass(boolean tree, int gbps) {
    cluster.pass(5);
    ticks += tree ? HALF_A_WINDOW_OF_TICKS : 0;
    words += gbps * 300_000_000_000L / 32;
    fabric
        .set("leaf2", 1, Counter.XMIT_DATA, words)
        .set("leaf2", 1, Counter.XMIT_WAIT, ticks)
        .set("spine1", 2, Counter.XMIT_WAIT, ticks)
        .set("leaf1", 7, Counter.XMIT_WAIT, ticks)
        .set("n2", 1, Counter.XMIT_WAIT, ticks);
    return this;
  }

  void sweep() {
    fabric.sweep(cluster.config, cluster.store, cluster.clock.instant());
  }

  void sweepWithout(String silentNode) {
    ScriptedFabric.store(
        cluster.store,
        fabric.read(cluster.clock.instant(), silentNode),
        fabric.forwarding(),
        null,
        null);
  }

  void dump(Path dir) throws IOException {
    load(dir, DumpText.of(fabric.read(cluster.clock.instant())));
  }

  void load(Path dir, String dump) throws IOException {
    Path file = Files.writeString(dir.resolve("dump.db_csv"), dump);
    cluster.text(
        "import", "ibdiagnet", file.toString(), "--time", cluster.clock.instant().toString());
  }
}
