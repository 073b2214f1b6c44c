package io.bhealth.faults;

import io.bhealth.sim.Ran;
import io.bhealth.sim.SimCluster;
import io.bhealth.store.Store;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Predicate;

/** Starts the poller, as a service or for one round, and kills it at work. */
final class PollerKiller {
  /** A poller that lives for seconds never earns back the optimising compiler's time. */
  static final Map<String, String> SHORT_LIVED =
      Map.of("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1");

  private final SimCluster cluster;
  private final Random random;
  private final Score score;

  PollerKiller(SimCluster cluster, long seed, Score score) {
    this.cluster = cluster;
    this.random = new Random(seed);
    this.score = score;
  }

  void pollInPeace() {
    Ran.run(cluster.command("poll", "--once"), SHORT_LIVED).ok();
  }

  void kill() throws Exception {
    for (int attempt = 0; attempt < 20; attempt++) {
      if (tryToKill()) {
        return;
      }
      score.add("signals that came too late, and are not counted", 1);
    }
    throw new IllegalStateException("no kill lands on the poller");
  }

  private boolean tryToKill() throws Exception {
    boolean service = random.nextBoolean();
    boolean withChildren = random.nextBoolean();
    int changes = cluster.changesAsked().size();
    Predicate<String> aim =
        switch (random.nextInt(6)) {
          case 0 -> Tripwire.nth(1 + random.nextInt(60), name -> name.endsWith("-wal"));
          case 1 -> Tripwire.nth(1 + random.nextInt(4), name -> name.endsWith(".rec"));
          case 2 -> Tripwire.nth(1 + random.nextInt(8), "calls"::equals);
          case 3 -> "events"::equals;
          default -> name -> name.equals("calls") && cluster.changesAsked().size() > changes;
        };
    Path folder = cluster.folder();
    List<String> command = service ? cluster.command("poll") : cluster.command("poll", "--once");
    try (Tripwire wire = new Tripwire(folder, cluster.spoolDir(), folder.resolve("lsf"));
        Victim poller = new Victim(command, SHORT_LIVED, folder.resolve("poller.log"))) {
      Optional<ProcessHandle> jvm = poller.jvm();
      // The notice ends a round, so the aim will not come any more.
      wire.await(aim.or("notice"::equals), poller::isAlive);
      jvm.ifPresent(ProcessHandle::destroyForcibly);
      if (withChildren) {
        poller.killAll();
      }
      int exit = poller.exit();
      if (exit != 128 + 9) {
        score.expect(exit == 0, "the poller exited " + exit + ": " + poller.said());
        return false;
      }
    }
    score.add("kills", 1);
    score.add("kills of the poller", 1);
    try (Store store = Store.open(folder.resolve("bhealth.db").toString())) {
      boolean midway =
          store.read(
              tables ->
                  tables.hosts().names().stream()
                      .anyMatch(host -> tables.decisions().intent(host).isPresent()));
      score.add("kills of the poller that left a close or open unconfirmed", midway ? 1 : 0);
    }
    return true;
  }
}
