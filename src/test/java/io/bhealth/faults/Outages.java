package io.bhealth.faults;

import io.bhealth.lsf.Dialect;
import io.bhealth.sim.Ran;
import io.bhealth.sim.SimCluster;
import io.bhealth.sim.SimHost;
import io.bhealth.store.Store;
import io.bhealth.testing.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Takes one thing after another from a cluster whose poller is never restarted. In each outage a
 * job runs on a host of its own, whose cable fails meanwhile. The hooks must let the job be, and
 * once the outage is over that host must be closed once, with every error counted once.
 */
final class Outages {
  static final List<String> QUICK = List.of("full-state", "full-spool", "full-store", "no-spool");
  static final List<String> SLOW = List.of("hung-spool", "hung-lsf", "clock-ahead", "clock-behind");

  private static final Duration STEP = Duration.ofHours(5);

  private final SimCluster cluster;
  private final List<String> outages;
  private final Path storeDisk;
  private final Score score = new Score();

  Outages(Path folder, List<String> outages) throws IOException {
    this.outages = outages;
    this.storeDisk = folder.resolve("store");
    Mounts.smallDisk(storeDisk, "32m");
    Mounts.smallDisk(folder.resolve("spool"), "1m");
    cluster =
        new SimCluster(folder, SimCluster.BUILT, Dialect.IBM, outages.size(), 1, Duration.ZERO)
            .configure("closing: {max_share: 100%}")
            .configureManagement(
                "{store: store/bhealth.db, lsf: {timeout: 5s, hosts_interval: 1s, metric_sources: []}}");
  }

  Score run() throws Exception {
    List<Ledger> ledgers = new ArrayList<>();
    Path log = cluster.folder().resolve("poller.log");
    try (Victim poller = new Victim(cluster.command("poll"), PollerKiller.SHORT_LIVED, log)) {
      for (String outage : outages) {
        SimHost host = cluster.hosts().get(ledgers.size());
        ledgers.add(new Ledger(host));
        endure(outage, host, ledgers.get(ledgers.size() - 1), poller);
        score.add("outages", 1);
        System.err.println(outage + " is over");
      }
      try (Store store = Store.open(storeDisk.resolve("bhealth.db").toString())) {
        for (Ledger ledger : ledgers) {
          ledger.audit(store, score);
        }
      }
    }
    for (SimHost host : cluster.hosts()) {
      score.expectEqual(host.name() + "'s closes", cluster.lsf().events(host.name()).size(), 1);
    }
    score.add("closes by bhealth", cluster.closedHosts().size());
    return score;
  }

  @SuppressWarnings("try") // The outage only lasts.
  private void endure(String outage, SimHost host, Ledger ledger, Victim poller) throws Exception {
    Mounts.smallDisk(host.directory().resolve("state"), "1m");
    HostKiller.sampleOn(host);
    Wait.until("the first round", () -> Files.exists(cluster.spoolDir().resolve("notice")));
    Wait.until("an empty spool", this::isSpoolEmpty);
    int logged = poller.said().length();
    String job = Integer.toString(4711 + outages.indexOf(outage));
    try (AutoCloseable broken = begin(outage, host)) {
      host.advance(Duration.ofSeconds(1), 0.4);
      if (outage.equals("hung-spool")) {
        // On a busy machine the short deadline may end the hook in mid-reset.
        ledger.raiseAcrossAReset(0, "symbol_error", 3);
      } else {
        ledger.raise(0, "symbol_error", 3);
      }
      Instant start = Instant.now();
      Ran pre = host.preExec(job);
      if (outage.equals("hung-spool")) {
        score.add(
            "ms for pre-exec on a hung spool", Duration.between(start, Instant.now()).toMillis());
      }
      host.advance(Duration.ofSeconds(1), 0.4);
      ledger.raise(0, "symbol_error", 500);
      Ran post = host.postExec(job);
      score.expect(pre.exit() == 0 && post.exit() == 0, outage + " failed a job: " + pre + post);
      if (outage.equals("full-store") || outage.equals("hung-lsf")) {
        Wait.until("the poller's complaint", () -> poller.said().indexOf("failed", logged) >= 0);
      } else if (!outage.startsWith("clock")) {
        score.expect(!post.stderr().isEmpty(), outage + " went unreported");
      }
      if (!outage.startsWith("clock")) {
        score.expectEqual("during " + outage, cluster.lsf().status(host.name()), "ok");
      }
    }
    HostKiller.sampleOn(host);
    if (outage.equals("clock-behind")) {
      keepPace(host, ledger);
    }
    Wait.until(
        "a closure after " + outage, () -> cluster.lsf().status(host.name()).equals("closed_Adm"));
    Wait.until("an empty spool", this::isSpoolEmpty);
  }

  private AutoCloseable begin(String outage, SimHost host) throws Exception {
    return switch (outage) {
      case "full-state" -> Mounts.fill(host.directory().resolve("state"));
      case "full-spool" -> Mounts.fill(cluster.spoolDir());
      case "full-store" -> Mounts.fill(storeDisk);
      case "no-spool" -> Mounts.takeAway(cluster.spoolDir());
      case "hung-spool" -> hangSpool();
      case "hung-lsf" -> {
        List<String> commands = List.of("lsid", "bhosts", "bjobs", "bhist", "badmin");
        commands.forEach(cluster.lsf()::hang);
        yield () -> commands.forEach(cluster.lsf()::restore);
      }
      case "clock-ahead", "clock-behind" -> {
        host.stepClock(outage.equals("clock-ahead") ? STEP : STEP.negated());
        yield () -> {};
      }
      default -> throw new IllegalArgumentException("no such outage: " + outage);
    };
  }

  /** The hooks wait out their deadline, so they get the default one for now. */
  private AutoCloseable hangSpool() throws Exception {
    cluster.configure("host: {deadline: 5s}");
    AutoCloseable hung = Mounts.hang(cluster.spoolDir(), cluster.folder().resolve("fuse.log"));
    return () -> {
      hung.close();
      cluster.configure("host: {deadline: 50s}");
    };
  }

  /** A slow clock shows only when records arrive as far apart as they were taken. */
  private void keepPace(SimHost host, Ledger ledger) throws InterruptedException {
    Duration pause = Duration.ofSeconds(65);
    Thread.sleep(pause.toMillis());
    host.advance(pause, 0.4);
    ledger.raise(0, "symbol_error", 1);
    HostKiller.sampleOn(host);
  }

  private boolean isSpoolEmpty() throws IOException {
    try (Stream<Path> files = Files.list(cluster.spoolDir())) {
      return files.noneMatch(file -> file.toString().endsWith(".rec"));
    }
  }
}
