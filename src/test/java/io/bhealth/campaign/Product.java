package io.bhealth.campaign;

import io.bhealth.config.Config;
import io.bhealth.config.ConfigException;
import io.bhealth.config.ConfigFile;
import io.bhealth.exec.ProcessRunner;
import io.bhealth.host.Occasion;
import io.bhealth.host.Sampled;
import io.bhealth.model.Attribution;
import io.bhealth.model.Caller;
import io.bhealth.model.Counter;
import io.bhealth.model.Evidence;
import io.bhealth.model.Finding;
import io.bhealth.model.JobId;
import io.bhealth.model.Labels;
import io.bhealth.model.fabric.Cable;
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
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/** bhealth itself: samplers, spool, poller and store, with its default limits and cap. */
final class Product implements Checker, AutoCloseable {
  static final Instant START = Instant.parse("2026-01-05T00:00:00Z");
  private static final Caller CALLER = new Caller("user", false);

  /** Hosts' timers are not in step: a third of them fire at each of these seconds. */
  private static final List<Integer> TIMERS = List.of(5, 25, 45);

  /** The other hosts are held to their own history. */
  private static final String LINKS =
      """
      links:
        - {hosts: "n[001-049]", ports: [mlx5_0/1], rate: 400, width: 4X}
        - {hosts: "gpu*", ports: [mlx5_8/1], rate: 200}
        - {hosts: "gpu*", ports: [mlx5_9/1], rate: 200, severity: warn}
      """;

  private final Cell cell;
  private final Path directory;
  private final ManualClock clock = new ManualClock(START);
  private final Map<Node, SampledHost> hosts = new HashMap<>();
  private final SweptFabric fabric;

  private final Store store;
  private final Duties duties = new Duties();
  private final CompletableFuture<Void> death;
  private final CellLsf lsf;
  private long listed;
  private int polledAt;
  private int judgedAt;
  private boolean delivered;
  private boolean pressing;

  Product(Cell cell, Path directory) throws IOException, ConfigException {
    this.cell = cell;
    this.directory = directory;
    this.fabric = new SweptFabric(cell);
    this.lsf = new CellLsf(cell);
    Config config =
        ConfigFile.read(
            Files.writeString(
                directory.resolve("bhealth.yaml"),
                "spool_dir: spool\nkey_file: key\nstore: store.db\n" + LINKS));
    Spool.createDirectory(config.spoolDir());
    Spool spool = new Spool(config.spoolDir(), SiteKey.create(directory.resolve("key")));

    this.store = Store.openAndMigrate(config.store());
    Notifier notifier = new Notifier(config.notifications(), new ProcessRunner());
    this.death = new Poller(config, store, spool, lsf, notifier, clock).start(duties);
  }

  static Instant timeOf(int minute) {
    return START.plus(Duration.ofMinutes(minute));
  }

  @Override
  public Optional<String> starts(Job job, Node node) {
    // A real poller has kept its notice fresh through the time that was skipped.
    if (cell.minute - polledAt > 5) {
      poll(0);
    }
    return sample(node, 0, new Occasion.JobStart(new JobId(job.id, 0), CALLER)).refusal();
  }

  @Override
  public void ends(Job job, Node node) {
    sample(node, 0, new Occasion.JobEnd(new JobId(job.id, 0), CALLER));
  }

  @Override
  public void afterMinute() {
    runTimers(0);
    pollIfPressing(6);
    runTimers(1);
    boolean sweeping = cell.plan.sweeps() && fabric.isDue();
    if (sweeping) {
      fabric.sweep(store, timeOf(cell.minute).plusMillis(25_500));
      cell.score.add(Measure.WORK, "sweeps", 1);
      pressing = true;
    }
    pollIfPressing(26);
    runTimers(2);
    boolean watched =
        cell.nodes.stream()
            .anyMatch(node -> node.isOn() && (node.isWatched() || node.closure != null));
    pressing |=
        sweeping
            || listed != listing()
            || hosts.values().stream().anyMatch(SampledHost::isSettling)
            || ((watched || delivered) && cell.minute - polledAt >= 5);
    pollIfPressing(46);
    if (cell.minute - judgedAt >= Cell.DAY) {
      judgedAt = cell.minute;
      poll(55);
      duties.runRare();
    }
  }

  private void runTimers(int group) {
    for (List<Node> nodes : List.of(cell.nodes, cell.strangers)) {
      for (int i = group; i < nodes.size(); i += TIMERS.size()) {
        Node node = nodes.get(i);
        if (host(node).isDue()) {
          sample(node, TIMERS.get(group), new Occasion.Timer());
        }
      }
    }
  }

  private SampledHost host(Node node) {
    return hosts.computeIfAbsent(
        node,
        unused -> {
          try {
            return new SampledHost(directory, node, LINKS);
          } catch (IOException | ConfigException e) {
            throw new IllegalStateException(e);
          }
        });
  }

  private void pollIfPressing(int second) {
    if (pressing) {
      poll(second);
    }
  }

  @Override
  public String opinionOf(Node node) {
    return store.read(
        tables ->
            tables.judgements().ofHosts(null).entrySet().stream()
                    .filter(host -> host.getKey().startsWith(node.name))
                    .flatMap(host -> host.getValue().health().findings().stream())
                    .map(
                        finding ->
                            Labels.of(finding.severity())
                                + " "
                                + finding.place()
                                + " "
                                + finding.summary())
                    .toList()
                + tables.decisions().since(START, node.kernelName, 1).stream()
                    .map(
                        last -> ", last decided: " + Labels.of(last.action()) + " " + last.reason())
                    .collect(Collectors.joining()));
  }

  @Override
  public void finish() {
    poll(0);
    duties.runRare();

    for (Job job : cell.scheduler.jobs.values()) {
      store
          .read(
              tables ->
                  tables.jobs().uses(new JobId(job.id, 0)).stream()
                      .flatMap(use -> tables.judgements().of(use).orElseThrow().values().stream())
                      .flatMap(List::stream)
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
      Node node =
          job.nodes.stream()
              .filter(one -> String.valueOf(finding.host()).startsWith(one.name))
              .findFirst()
              .orElse(job.nodes.get(0));
      String guid = finding.port() == null ? null : finding.port().guid();
      boolean atSwitch = finding.cable() != null && finding.cable().end() == Cable.End.SWITCH;
      cell.blame(job, node, new Job.Place(guid, atSwitch, evidence.counter()), evidence.amount());
    }
  }

  private Sampled sample(Node node, int second, Occasion occasion) {
    List<Sampled> taken = host(node).sample(second, occasion);
    taken.forEach(sampled -> note(node, occasion, sampled));
    return taken.get(0);
  }

  private void note(Node node, Occasion occasion, Sampled sampled) {
    delivered |= sampled.recorded();
    // A heartbeat, or a hook's record with no news, can wait for the next poll.
    pressing |=
        sampled.recorded()
            && node.closure == null
            && (host(node).hasJustChanged()
                || sampled.sample().rises().stream()
                    .anyMatch(rise -> Counter.roleOf(rise.counter()).canClose()));
    cell.score.add(
        Measure.WORK,
        occasion instanceof Occasion.Hook
            ? "hooks"
            : sampled.recorded() ? "timer samples with a record" : "timer samples without",
        1);
  }

  private long listing() {
    long hash = 0;
    for (Node node : cell.nodes) {
      hash =
          hash * 31
              + (node.isOn() ? 1 : 0)
              + (node.inCluster ? 2 : 0)
              + (node.closure == null ? 4 : 0);
    }
    return hash;
  }

  private void poll(int second) {
    clock.advance(Duration.between(clock.instant(), timeOf(cell.minute).plusSeconds(second)));
    duties.runFrequent();
    death.getNow(null);
    delivered = false;
    pressing = false;
    polledAt = cell.minute;
    listed = listing();
    cell.score.add(Measure.WORK, "polls", 1);
  }
}
