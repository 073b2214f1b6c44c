package io.bhealth.poller;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.bhealth.cli.Main;
import io.bhealth.config.Config;
import io.bhealth.config.ConfigFile;
import io.bhealth.config.Judges;
import io.bhealth.evaluator.PollerStatus;
import io.bhealth.exec.ProcessRunner;
import io.bhealth.judge.Dispatch;
import io.bhealth.lsf.Dialect;
import io.bhealth.lsf.Lsf;
import io.bhealth.lsf.LsfCommands;
import io.bhealth.metrics.CommandTimes;
import io.bhealth.metrics.OwnMetrics;
import io.bhealth.model.JobId;
import io.bhealth.model.Labels;
import io.bhealth.model.Sample;
import io.bhealth.model.fabric.Sweep;
import io.bhealth.notify.Notifier;
import io.bhealth.sim.SimLsf;
import io.bhealth.spool.SiteKey;
import io.bhealth.spool.Spool;
import io.bhealth.store.Store;
import io.bhealth.testing.ManualClock;
import io.bhealth.testing.ScriptedFabric;
import io.bhealth.testing.ScriptedHost;
import io.bhealth.testing.TestStore;
import io.bhealth.window.FabricOdometer;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The real poller, store and spool, with the stand-in for LSF and a clock that the test moves. */
final class PollerRig implements AutoCloseable {
  final ManualClock clock = new ManualClock(Instant.parse("2026-01-05T08:00:00Z"));
  final SimLsf lsf;
  Config config;
  final Store store;
  final Spool spool;
  private final Path file;
  private final Map<String, ScriptedHost> hosts = new HashMap<>();

  /** Hosts n1 to nN, none of which has reported yet. */
  PollerRig(Path dir, Dialect dialect, int size, String yaml) throws Exception {
    lsf = new SimLsf(dir.resolve("lsf"), dialect);
    for (int i = 1; i <= size; i++) {
      lsf.addHost("n" + i);
    }
    file =
        Files.writeString(
            dir.resolve("bhealth.yaml"),
            "spool_dir: spool\nstore: "
                + TestStore.in(dir)
                + "\nlsf: {bin_dir: "
                + lsf.binDir()
                + "}\n"
                + yaml);
    config = ConfigFile.read(file);
    Spool.createDirectory(config.spoolDir());
    spool = new Spool(config.spoolDir(), SiteKey.create(dir.resolve("key")));
    store = Store.openAndMigrate(config.store());
  }

  /** Sets further keys under {@code lsf}, for the polls to come. */
  PollerRig withLsfKeys(String keys) throws Exception {
    String yaml = Files.readString(file).replace("lsf: {", "lsf: {" + keys + ", ");
    config = ConfigFile.read(Files.writeString(file.resolveSibling("changed.yaml"), yaml));
    return this;
  }

  /** Rewrites all but the places in the file, for the polls and commands to come. */
  void configure(String yaml) throws Exception {
    String places =
        Files.readString(file).lines().limit(3).collect(Collectors.joining("\n", "", "\n"));
    config = ConfigFile.read(Files.writeString(file, places + yaml));
  }

  /** What a command prints with {@code --json}. */
  JsonNode json(String line) throws IOException {
    return json(line, 0);
  }

  JsonNode json(String line, int exitStatus) throws IOException {
    return new ObjectMapper().readTree(text(line + " --json", exitStatus));
  }

  /** What a command prints, on either stream. */
  String text(String line, int exitStatus) {
    return text(line.split(" "), exitStatus);
  }

  /**
   * What a command prints beside a service, which takes its turn when it is asked to open a host.
   */
  String whilePolling(String... words) {
    new PollerStatus(
            PollerStatus.State.SERVICE,
            clock.instant(),
            config.closing().mode(),
            "",
            "",
            "",
            clock.instant(),
            List.of(),
            List.of())
        .writeTo(store);
    CompletableFuture<String> printed = CompletableFuture.supplyAsync(() -> text(words, 0));
    while (!printed.isDone()) {
      if (!AskedOpenings.waitingIn(store).isEmpty()) {
        poll();
      }
      LockSupport.parkNanos(10_000_000);
    }
    return printed.join();
  }

  private String text(String[] words, int exitStatus) {
    StringWriter out = new StringWriter();
    String[] arguments =
        Stream.concat(Stream.of("--config", file.toString()), Stream.of(words))
            .toArray(String[]::new);
    assertThat(Main.run(arguments, new PrintWriter(out), new PrintWriter(out), clock))
        .as("%s", out)
        .isEqualTo(exitStatus);
    return out.toString();
  }

  void deliver(List<Sample> samples) throws IOException {
    for (Sample sample : samples) {
      Files.write(config.spoolDir().resolve(Spool.fileName(sample)), spool.seal(sample));
    }
  }

  /** One batch, whose jobs are left to be judged. */
  Ingest.Result ingest(boolean newestFirst) throws IOException {
    return new Ingest(
            spool.reader(),
            store,
            new SampleFiler(config.links(), config.limits()),
            evaluator(),
            clock)
        .nextBatch(newestFirst);
  }

  Evaluator evaluator() {
    return new Evaluator(config, store, clock);
  }

  ScriptedHost host(String name) {
    return hosts.computeIfAbsent(name, unused -> new ScriptedHost(name, clock));
  }

  void pass(int minutes) {
    clock.advance(Duration.ofMinutes(minutes));
  }

  boolean poll(Sample... samples) {
    return poll(new LsfCommands(config.lsf(), new ProcessRunner()), samples);
  }

  boolean poll(Lsf commands, Sample... samples) {
    for (Sample sample : samples) {
      try {
        spool.deliver(Spool.fileName(sample), spool.seal(sample));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return new Poller(
            config,
            store,
            spool,
            commands,
            new Notifier(config.notifications(), new ProcessRunner()),
            clock)
        .runOnce();
  }

  /** Stores a sweep, as the {@code sweep} command does. */
  Sweep sweep(ScriptedFabric fabric, String... silentNodes) {
    return store.write(
        tables -> {
          Sweep previous =
              tables.sweeps().latest(1).stream()
                  .map(tables.sweeps()::load)
                  .findFirst()
                  .orElse(null);
          Sweep sweep =
              FabricOdometer.advance(previous, fabric.read(clock.instant(), silentNodes), false);
          tables.sweeps().add(sweep, fabric.forwarding(), null, null);
          return sweep;
        });
  }

  /** Each as {@code close n1}. */
  List<String> actions() {
    return store.read(tables -> tables.decisions().since(Instant.EPOCH, null, 1000)).stream()
        .map(decision -> Labels.of(decision.action()) + " " + decision.host())
        .toList();
  }

  /** Each as {@code bhealth_hosts[fail] 2.0}, with its labels' values in their names' order. */
  List<String> metrics() {
    return new OwnMetrics(config, store, spool, new CommandTimes(new ProcessRunner(), clock), clock)
        .collect().stream()
            .map(
                point ->
                    point.metric().prometheus()
                        + new TreeMap<>(point.tags()).values()
                        + " "
                        + point.value())
            .toList();
  }

  List<String> commands(String prefix) {
    return lsf.calls().stream().filter(call -> call.startsWith(prefix)).toList();
  }

  List<String> closable() {
    return spool.readNotice().orElseThrow().closable();
  }

  /** Every dispatch of every use of the id, latest first. */
  List<Dispatch> job(long id) {
    return store.read(
        tables ->
            tables.jobs().uses(new JobId(id, 0)).stream()
                .flatMap(use -> Judges.ofJobs(config).judge(tables.jobEvidence(use)).stream())
                .toList());
  }

  @Override
  public void close() {
    store.close();
  }
}
