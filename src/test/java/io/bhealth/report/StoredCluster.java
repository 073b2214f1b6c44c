package io.bhealth.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.bhealth.cli.Main;
import io.bhealth.closing.Closure;
import io.bhealth.config.Config;
import io.bhealth.config.ConfigFile;
import io.bhealth.config.Judges;
import io.bhealth.judge.HostHealth;
import io.bhealth.model.Caller;
import io.bhealth.model.Decision;
import io.bhealth.model.JobId;
import io.bhealth.model.LsfJob;
import io.bhealth.model.RunEvent;
import io.bhealth.model.RunRef;
import io.bhealth.model.Sample;
import io.bhealth.poller.Evaluator;
import io.bhealth.poller.SampleFiler;
import io.bhealth.store.Facts;
import io.bhealth.store.Store;
import io.bhealth.testing.ManualClock;
import io.bhealth.testing.ScriptedHost;
import io.bhealth.testing.TestStore;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A store that scripted hosts fill as the poller would, and the commands run against it. */
final class StoredCluster implements AutoCloseable {
  /** What a command did. */
  record Output(int exit, String out, String err) {}

  final ManualClock clock = new ManualClock(Instant.parse("2026-01-05T08:00:00Z"));
  final Config config;
  final Store store;
  private final Path configFile;
  private final Map<String, ScriptedHost> hosts = new HashMap<>();

  StoredCluster(Path dir) throws Exception {
    configFile =
        Files.writeString(dir.resolve("bhealth.yaml"), "store: " + TestStore.in(dir) + "\n");
    config = ConfigFile.read(configFile);
    store = Store.openAndMigrate(config.store());
  }

  static List<String> names(int count) {
    return IntStream.rangeClosed(1, count).mapToObj("n%03d"::formatted).toList();
  }

  ScriptedHost host(String name) {
    return hosts.computeIfAbsent(name, unused -> new ScriptedHost(name, clock));
  }

  void pass(int minutes) {
    clock.advance(Duration.ofMinutes(minutes));
  }

  void file(Sample... samples) {
    SampleFiler filer = new SampleFiler(config.links());
    store.update(
        tables ->
            Arrays.stream(samples).forEach(sample -> filer.file(tables, sample, clock.instant())));
  }

  void each(List<String> names, Function<ScriptedHost, Sample> take) {
    file(names.stream().map(this::host).map(take).toArray(Sample[]::new));
  }

  /** Runs user1's job for 15 minutes. */
  void run(long job, List<String> names, Runnable meanwhile) {
    each(names, host -> host.start(job));
    pass(15);
    meanwhile.run();
    each(names, host -> host.end(job));
    lsfSays(job, "DONE", "relax", names);
  }

  void runElement(JobId id, String name, Runnable meanwhile) {
    file(host(name).start(id));
    pass(5);
    meanwhile.run();
    file(host(name).end(id));
    store.update(tables -> tables.jobs().unasked().forEach(tables.jobs()::noAnswer));
  }

  void refuse(long job, String name, String reason) {
    Sample plain = host(name).sample();
    RunRef run = new RunRef(new JobId(job, 0), new Caller("root", true), plain.sequence());
    file(
        new Sample(
            name,
            plain.epoch(),
            plain.sequence(),
            plain.at(),
            null,
            plain.ports(),
            plain.rises(),
            plain.openRuns(),
            new RunEvent.Refused(run, reason)));
  }

  void lsfSays(long job, String status, String jobName, List<String> names) {
    JobId id = new JobId(job, 0);
    Map<String, Integer> slots = names.stream().collect(Collectors.toMap(name -> name, name -> 1));
    store.update(
        tables ->
            tables
                .jobs()
                .answer(
                    tables.jobs().uses(id).get(0),
                    new LsfJob(id, "user1", "normal", jobName, status, slots),
                    clock.instant()));
    judgeJobs();
  }

  void judgeJobs() {
    Evaluator evaluator = new Evaluator(config, store, clock);
    evaluator.adopt();
    evaluator.judgeJobs();
  }

  void lsfLists(String status, String... names) {
    store.update(
        tables -> {
          Arrays.stream(names).forEach(name -> tables.hosts().setLsfStatus(name, status));
          tables.facts().put(Facts.Fact.LSF_ANSWERED, clock.instant().toString());
        });
  }

  /** Records a decision on the host's present failures as carried out. */
  void decide(String name, Decision.Action action, String reason) {
    store.update(
        tables -> {
          HostHealth health =
              Judges.ofHosts(config)
                  .judge(
                      tables.hostEvidence(tables.hosts().find(name).orElseThrow()),
                      clock.instant());
          Decision decision =
              new Decision(clock.instant(), name, action, reason, health.failures(), health.jobs());
          tables.decisions().add(decision);
          tables
              .hosts()
              .changeStanding(
                  name,
                  standing ->
                      switch (action) {
                        case CLOSE -> standing.after(decision).with(Closure.OURS);
                        case OPEN ->
                            standing.openedByPerson(
                                clock.instant(),
                                tables
                                    .samples()
                                    .get(tables.hosts().find(name).orElseThrow().newest())
                                    .at());
                        case HOLD, WOULD_CLOSE -> standing.after(decision);
                      });
        });
    lsfLists(action == Decision.Action.CLOSE ? "closed_Adm" : "ok", name);
  }

  Output bhealth(String... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    String[] all =
        Stream.concat(Stream.of("--config", configFile.toString()), Stream.of(arguments))
            .toArray(String[]::new);
    int exit = Main.run(all, new PrintWriter(out), new PrintWriter(err), clock);
    return new Output(exit, out.toString(), err.toString());
  }

  String text(String... arguments) {
    Output output = bhealth(arguments);
    assertThat(output.exit()).as(output.err()).isZero();
    return output.out();
  }

  JsonNode json(String... arguments) throws IOException {
    return new ObjectMapper()
        .readTree(
            text(Stream.concat(Stream.of(arguments), Stream.of("--json")).toArray(String[]::new)));
  }

  @Override
  public void close() {
    store.close();
  }
}
