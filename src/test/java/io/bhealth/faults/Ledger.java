package io.bhealth.faults;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.bhealth.model.PortName;
import io.bhealth.model.PortSample;
import io.bhealth.model.Rise;
import io.bhealth.model.RunEvent;
import io.bhealth.model.Sample;
import io.bhealth.sim.SimHost;
import io.bhealth.store.RecordKey;
import io.bhealth.store.Store;
import io.bhealth.store.Tables;
import java.io.IOException;
import java.time.Instant;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** The errors put into one host's counters, to be held against what the store ends up with. */
final class Ledger {
  private final SimHost host;
  private final Map<String, Long> injected = new TreeMap<>();
  private final Set<String> inDoubt = new HashSet<>();
  private final Set<String> hooksOwed = new HashSet<>();

  Ledger(SimHost host) {
    this.host = host;
  }

  /** The store must have these exactly. */
  void raise(int port, String counter, long amount) {
    host.port(port).raise(counter, amount);
    injected.merge(key(new PortName("mlx5_" + port, 1), counter), amount, Long::sum);
  }

  /**
   * After a kill in mid-reset nobody can tell whether the counter was cleared. The store may then
   * have fewer of these, if it calls them a lower bound, and never more.
   */
  void raiseAcrossAReset(int port, String counter, long amount) {
    raise(port, counter, amount);
    inDoubt.add(key(new PortName("mlx5_" + port, 1), counter));
  }

  /** The hook ran to its end, so it must have a record. */
  void owe(boolean start, long job) {
    hooksOwed.add(hook(start, job));
  }

  /** Call once everything is delivered and ingested. */
  void audit(Store store, Score score) throws IOException {
    long taken =
        new ObjectMapper()
            .readTree(host.directory().resolve("state/state.json").toFile())
            .get("sequence")
            .asLong();
    store.update(tables -> audit(tables, taken, score));
  }

  private void audit(Tables tables, long taken, Score score) {
    String name = host.name();
    RecordKey newest = tables.hosts().find(name).orElseThrow().newest();
    score.expectEqual(name + "'s newest record", newest.sequence(), taken);
    score.add("records made", taken);
    Set<String> hooks = new HashSet<>();
    for (long sequence = 1; sequence <= taken; sequence++) {
      Optional<Sample> record =
          tables.samples().find(new RecordKey(name, newest.stateId(), sequence));
      score.expect(record.isPresent(), name + " lost record " + sequence);
      score.add("records stored", record.isPresent() ? 1 : 0);
      record
          .map(Sample::event)
          .map(event -> hook(!(event instanceof RunEvent.Ended), event.run().job().id()))
          .ifPresent(hook -> score.expect(hooks.add(hook), name + " has two records of " + hook));
    }
    hooksOwed.forEach(hook -> score.expect(hooks.contains(hook), name + " lost " + hook));

    Map<String, Long> stored = new TreeMap<>();
    for (Rise rise : tables.rises().since(name, Instant.EPOCH)) {
      stored.merge(key(rise.port(), rise.counter()), rise.amount(), Long::sum);
    }
    score.expect(injected.keySet().containsAll(stored.keySet()), name + " invented " + stored);
    Set<String> lowerBounds = new HashSet<>();
    for (PortSample port : tables.samples().get(newest).ports()) {
      port.odometer().entrySet().stream()
          .filter(count -> count.getValue().doubts() > 0)
          .forEach(count -> lowerBounds.add(key(port.name(), count.getKey())));
    }
    injected.forEach(
        (key, amount) -> {
          long found = stored.getOrDefault(key, 0L);
          String kind = inDoubt.contains(key) ? "errors across killed resets" : "errors";
          score.add(kind + " injected", amount);
          score.add(kind + " stored", found);
          if (found > amount || !inDoubt.contains(key) || !lowerBounds.contains(key)) {
            score.expectEqual(name + " " + key, found, amount);
          }
        });
  }

  private static String key(PortName port, String counter) {
    return port + " " + counter;
  }

  private static String hook(boolean start, long job) {
    return (start ? "pre-exec " : "post-exec ") + job;
  }
}
