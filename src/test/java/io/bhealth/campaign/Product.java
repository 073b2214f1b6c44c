package io.bhealth.campaign;

import io.bhealth.config.Config;
import io.bhealth.config.ConfigException;
import io.bhealth.config.ConfigFile;
import io.bhealth.config.Judges;
import io.bhealth.exec.ProcessRunner;
import io.bhealth.host.Occasion;
import io.bhealth.host.Sampled;
import io.bhealth.judge.JobJudge;
import io.bhealth.model.Attribution;
import io.bhealth.model.Caller;
import io.bhealth.model.Evidence;
import io.bhealth.model.Finding;
import io.bhealth.model.JobId;
import io.bhealth.model.LsfHost;
import io.bhealth.notify.Notifier;
import io.bhealth.poller.Poller;
import io.bhealth.spool.SiteKey;
import io.bhealth.spool.Spool;
import io.bhealth.store.Store;
import io.bhealth.testing.ManualClock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** bhealth itself: samplers, spool, poller and store, with its default limits. */
final class Product implements Checker, AutoCloseable {
  static final Instant START = Instant.parse("2026-01-05T00:00:00Z");
  private static final Caller CALLER = new Caller("user", false);

  private final Cell cell;
  private final ManualClock clock = new ManualClock(START);
  private final Map<Node, SampledHost> hosts = new HashMap<>();
  private final SweptFabric fabric;
  private final Config config;
  private final Store store;
  private final Duties duties = new Duties();
  private final CompletableFuture<Void> death;
  private List<LsfHost> listed = List.of();
  private final CellLsf lsf;
  private boolean delivered;

  Product(Cell cell, Path directory) throws IOException, ConfigException {
    this.cell = cell;
    this.fabric = new SweptFabric(cell);
    this.lsf = new CellLsf(cell);
    // The default cap would be one host of these sixteen, and would hide false closures.
    this.config =
        ConfigFile.read(
            Files.writeString(
                directory.resolve("bhealth.yaml"),
                "spool_dir: spool\nkey_file: key\nstore: store.db\nclosing: {max_share: 100%}\n"));
    Spool.createDirectory(config.spoolDir());
    Spool spool = new Spool(config.spoolDir(), SiteKey.create(directory.resolve("key")));
    for (Node node : cell.nodes) {
      hosts.put(node, new SampledHost(directory, node, fabric.guid(node)));
    }
    this.store = Store.openAndMigrate(config.store());
    Notifier notifier = new Notifier(config.notifications(), new ProcessRunner());
    this.death = new Poller(config, store, spool, lsf, notifier, clock).start(duties);
  }

  static Instant timeOf(int minute) {
    return START.plus(Duration.ofMinutes(minute));
  }

  @Override
  public boolean starts(Job job) throws IOException {
    if (sample(job.node, new Occasion.JobStart(new JobId(job.id, 0), CALLER)).refusal().isEmpty()) {
      return true;
    }
    // LSF runs post-exec after a refusal too.
    ends(job);
    return false;
  }

  @Override
  public void ends(Job job) throws IOException {
    sample(job.node, new Occasion.JobEnd(new JobId(job.id, 0), CALLER));
  }

  @Override
  public void afterMinute() throws IOException {
    boolean watched = cell.minute == 0;
    for (Node node : cell.nodes) {
      watched |= cell.minute < node.watchedUntil;
      if (hosts.get(node).isDue(cell.minute, cell.desk.closureOf(node) != null)) {
        sample(node, new Occasion.Timer());
      }
    }
    if (watched && fabric.isDue()) {
      fabric.sweep(store);
      poll(2);
      // What the examination of the sweep found.
      poll(3);
    } else if (watched && (delivered || !listed.equals(lsf.hosts()))) {
      poll(2);
    }
    if (cell.minute % (24 * 60) == 0) {
      poll(4);
      duties.runRare();
    }
  }

  @Override
  public void finish() {
    poll(2);
    duties.runRare();
    JobJudge judge = Judges.ofJobs(config);
    for (Job job : cell.scheduler.jobs.values()) {
      store
          .read(
              tables ->
                  tables.jobs().uses(new JobId(job.id, 0)).stream()
                      .flatMap(use -> judge.judge(tables.jobEvidence(use)).stream())
                      .flatMap(dispatch -> dispatch.findings().stream())
                      .toList())
          .forEach(finding -> check(job, finding));
    }
  }

  @Override
  public void close() {
    duties.shutdown();
    store.close();
  }

  private void check(Job job, Finding finding) {
    Evidence evidence = finding.evidence();
    if (evidence != null && finding.attribution() == Attribution.EXCLUSIVE) {
      cell.blame(
          job, new Job.Place(finding.cable() != null, evidence.counter()), evidence.amount());
    } else if (evidence != null && finding.attribution() == Attribution.SHARED) {
      cell.score.add("rises called shared", 1);
    }
  }

  private Sampled sample(Node node, Occasion occasion) throws IOException {
    Sampled sampled = hosts.get(node).sample(cell.minute, occasion);
    // A healthy hook's record calls for no decision, and can wait for the next poll.
    delivered |=
        sampled.recorded()
            && (occasion instanceof Occasion.Timer
                || !sampled.sample().rises().isEmpty()
                || node.fault != null
                || node.liveLanes(cell.minute) < 4);
    cell.score.add("work: samples", 1);
    return sampled;
  }

  private void poll(int second) {
    clock.advance(Duration.between(clock.instant(), timeOf(cell.minute).plusSeconds(second)));
    duties.runFrequent();
    death.getNow(null);
    delivered = false;
    listed = lsf.hosts();
    cell.score.add("work: polls", 1);
  }
}
