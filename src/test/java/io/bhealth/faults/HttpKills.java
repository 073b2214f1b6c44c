package io.bhealth.faults;

import io.bhealth.exec.Background;
import io.bhealth.sim.SimCluster;
import io.bhealth.sim.SimHost;
import io.bhealth.store.Store;
import io.bhealth.testing.Postgres;
import io.bhealth.testing.Service;
import io.bhealth.testing.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;

/**
 * Kills hooks and agents that have no spool, while two pollers on PostgreSQL lose answers and are
 * killed in turn: the leader, so that the other takes over, and then both.
 */
final class HttpKills {
  private static final int HOSTS = 2;
  private static final int KILLS_AN_ACT = 25;

  private final SimCluster cluster;
  private final String store = Postgres.shared().emptyStore();
  private final Score score = new Score();
  private final List<HostKiller> hosts = new ArrayList<>();
  private final List<LossyRelay> relays = List.of(new LossyRelay(score), new LossyRelay(score));
  private final Service[] pollers = new Service[2];

  HttpKills(Path folder, long seed) throws IOException {
    cluster =
        new SimCluster(folder, HOSTS)
            .configure(
                "{spool_dir: 'off', closing: {max_share: 100%%}, delivery: {listen: '127.0.0.1:0', urls: ['%s', '%s']}}"
                    .formatted(relays.get(0).url(), relays.get(1).url()))
            .configureManagement("{store: '" + store + "', web: {listen: 'off'}}");
    Random seeds = new Random(seed);
    for (SimHost host : cluster.hosts()) {
      hosts.add(new HostKiller(host, 1_000_000L * (hosts.size() + 1), seeds.nextLong(), score));
    }
  }

  Score run(int kills) throws Exception {
    try {
      restart(0);
      pollers[0].await("polling");
      restart(1);
      hosts.forEach(HostKiller::sample);
      int acts = Math.max(2, kills / KILLS_AN_ACT);
      for (int act = 0; act < acts; act++) {
        act(kills / acts / HOSTS, act % 2 == 0);
      }
      finish();
      return score;
    } finally {
      Stream.of(pollers).filter(Objects::nonNull).forEach(Service::close);
      for (LossyRelay relay : relays) {
        relay.close();
      }
    }
  }

  private void act(int killsOnEachHost, boolean failover) throws Exception {
    long midway = score.count("kills") + killsOnEachHost;
    List<Background<Boolean>> work = new ArrayList<>();
    for (HostKiller host : hosts) {
      work.add(Background.start(() -> kill(host, killsOnEachHost)));
    }
    Wait.until("half of an act", () -> score.count("kills") >= midway);
    int leader = leader();
    pollers[leader].close();
    relays.get(leader).leadTo(0);
    if (failover) {
      pollers[1 - leader].await("polling");
    } else {
      restart(1 - leader);
    }
    restart(leader);
    score.add(failover ? "failovers" : "restarts of both pollers", 1);
    work.forEach(Background::result);
  }

  private static boolean kill(HostKiller host, int kills) {
    try {
      for (int kill = 0; kill < kills; kill++) {
        if (kill % 6 == 1) {
          host.killAgent();
        } else {
          host.killHook();
        }
      }
      return true;
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  /** A dead link makes each host's records urgent, and is to close it once. */
  private void finish() throws Exception {
    leader();
    for (HostKiller killer : hosts) {
      killer.host.port(1).down();
      Path outbox = killer.host.directory().resolve("state/outbox");
      Wait.until(
          "an empty outbox",
          () -> {
            killer.sample();
            return outbox.toFile().list().length == 0;
          });
      Wait.until("the closure", () -> cluster.closedHosts().contains(killer.host.name()));
      score.expect(!Files.exists(outbox.resolveSibling("rejected")), "a host set records aside");
    }
    score.expectEqual("calls of badmin", cluster.changesAsked().size(), HOSTS);
    try (Store all = Store.open(store)) {
      for (HostKiller killer : hosts) {
        killer.ledger.audit(all, score);
      }
    }
  }

  private int leader() throws Exception {
    Wait.until("a leader", () -> (pollers[0].said() + pollers[1].said()).contains("polling"));
    return pollers[0].said().contains("polling") ? 0 : 1;
  }

  private void restart(int which) throws Exception {
    relays.get(which).leadTo(0);
    if (pollers[which] != null) {
      pollers[which].close();
    }
    pollers[which] =
        new Service(cluster.command("poll"), cluster.folder().resolve("poller" + which + ".log"));
    relays
        .get(which)
        .leadTo(Integer.parseInt(pollers[which].await("listening for hosts at .*:(\\d+)\n")));
  }
}
