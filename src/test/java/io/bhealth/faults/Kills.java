package io.bhealth.faults;

import io.bhealth.sim.SimCluster;
import io.bhealth.sim.SimHost;
import io.bhealth.store.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;

/**
 * Kills hooks, agents and pollers on a small cluster while its hosts fail, recover and are closed
 * by administrators. It goes in acts: each host's story takes a step, processes are killed, one
 * poller is left in peace, and LSF's log and the store are audited.
 */
final class Kills {
  private static final int HOSTS = 4;
  private static final int KILLS_AN_ACT = 100;

  private interface Work {
    void on(int host) throws Exception;
  }

  private final SimCluster cluster;
  private final Score score = new Score();
  private final List<HostKiller> hosts = new ArrayList<>();
  private final List<Story> stories = new ArrayList<>();
  private final PollerKiller poller;

  Kills(Path folder, long seed) {
    cluster = new SimCluster(folder, HOSTS).configure("closing: {max_share: 100%}");
    Random seeds = new Random(seed);
    for (SimHost host : cluster.hosts()) {
      HostKiller killer =
          new HostKiller(host, 1_000_000L * (hosts.size() + 1), seeds.nextLong(), score);
      stories.add(new Story(killer, cluster.lsf(), hosts.size()));
      hosts.add(killer);
    }
    poller = new PollerKiller(cluster, seeds.nextLong(), score);
  }

  Score run(int kills, Consumer<Score> progress) throws Exception {
    onEachHost(host -> hosts.get(host).sample());
    poller.pollInPeace();
    int acts = Math.max(2, (kills + KILLS_AN_ACT - 1) / KILLS_AN_ACT);
    Score audited = score;
    for (int act = 0; act < acts && audited.broken().isEmpty(); act++) {
      onEachHost(host -> stories.get(host).advance());
      int until = kills * (act + 1) / acts;
      int pollers = Math.max(1, Math.round((until - score.count("kills")) / 25f));
      for (; pollers > 0; pollers--) {
        killOnHosts((int) (until - score.count("kills")) / pollers - 1);
        poller.kill();
      }
      onEachHost(host -> hosts.get(host).settle());
      poller.pollInPeace();
      audited = audit();
      progress.accept(audited);
    }
    return audited;
  }

  /** One in twenty is an agent's. */
  private void killOnHosts(int kills) throws Exception {
    long before = score.count("kills") - score.count("kills of the poller");
    onEachHost(
        host -> {
          for (long kill = before; kill < before + kills; kill++) {
            if ((kill + kill / 20) % HOSTS == host && kill % 20 == 5) {
              hosts.get(host).killAgent();
            } else if ((kill + kill / 20) % HOSTS == host) {
              hosts.get(host).killHook();
            }
          }
        });
  }

  private Score audit() throws IOException {
    Score audited = score.copy();
    audited.expect(
        !Files.exists(cluster.spoolDir().resolve("rejected")), "the poller set records aside");
    try (Store store = Store.open(cluster.folder().resolve("bhealth.db").toString())) {
      for (int host = 0; host < HOSTS; host++) {
        hosts.get(host).ledger.audit(store, audited);
        stories.get(host).check(audited);
        stories.get(host).audit(store, audited);
      }
    }
    return audited;
  }

  private static void onEachHost(Work work) throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(HOSTS);
    try {
      List<Callable<Integer>> tasks = new ArrayList<>();
      for (int number = 0; number < HOSTS; number++) {
        int host = number;
        tasks.add(
            () -> {
              work.on(host);
              return host;
            });
      }
      for (Future<Integer> task : threads.invokeAll(tasks)) {
        task.get();
      }
    } finally {
      threads.shutdown();
    }
  }
}
