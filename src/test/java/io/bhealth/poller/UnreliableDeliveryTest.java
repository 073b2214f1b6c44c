package io.bhealth.poller;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.config.Config;
import io.bhealth.config.ConfigFile;
import io.bhealth.config.Judges;
import io.bhealth.exec.ProcessRunner;
import io.bhealth.host.Occasion;
import io.bhealth.host.Sampler;
import io.bhealth.judge.Dispatch;
import io.bhealth.judge.HostRun;
import io.bhealth.model.Attribution;
import io.bhealth.model.Bearing;
import io.bhealth.model.Caller;
import io.bhealth.model.Delta;
import io.bhealth.model.Evidence;
import io.bhealth.model.Finding;
import io.bhealth.model.JobId;
import io.bhealth.model.PortWindow;
import io.bhealth.model.Rise;
import io.bhealth.model.RunEvent;
import io.bhealth.model.Sample;
import io.bhealth.sim.SimCluster;
import io.bhealth.sim.SimHost;
import io.bhealth.store.Store;
import io.bhealth.testing.InMemory;
import io.bhealth.testing.Integration;
import io.bhealth.testing.TestStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/** The real sampler's records reach the store lost, repeated and reordered. */
@Integration
class UnreliableDeliveryTest {
  private static final List<String> COUNTERS =
      List.of("symbol_error", "port_rcv_errors", "local_ack_timeout_err");

  /** What really rose during one job, and whether another job was running for any of it. */
  private static final class Truth {
    final Map<String, Long> rises = new HashMap<>();
    final Set<String> shared = new HashSet<>();
  }

  @Property(tries = 25, seed = "20260105", shrinking = ShrinkingMode.OFF)
  void noRiseIsCountedTwiceOrGivenToAJobThatWasNotRunning(@ForAll long seed) throws Exception {
    Path dir = InMemory.directory();
    try {
      check(new Random(seed), dir);
    } finally {
      try (Stream<Path> files = Files.walk(dir)) {
        files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
      }
    }
  }

  private static void check(Random random, Path dir) throws Exception {
    SimHost host = new SimCluster(dir, 1).configure("host: {reset: never}").hosts().get(0);
    Config config = ConfigFile.read(host.configFile());
    Map<Long, Truth> jobs = new HashMap<>();
    Map<String, Long> total = new HashMap<>();
    List<Sample> records = play(random, host, config, jobs, total);

    List<Sample> delivered = new ArrayList<>();
    for (Sample record : records) {
      // The first and the last arrive, so that the host's whole rise is known.
      boolean anchor = record.sequence() == 1 || record.sequence() == records.size();
      delivered.addAll(Collections.nCopies(anchor ? 1 : random.nextInt(3), record));
    }
    Collections.shuffle(delivered, random);

    try (Store store = Store.openAndMigrate(TestStore.copyOfEmptyFile(dir.resolve("store.db")))) {
      store.update(
          tables -> {
            delivered.forEach(
                record -> new SampleFiler(config.links()).file(tables, record, host.now()));

            Map<String, Long> stored =
                tables.rises().since(host.name(), Instant.EPOCH).stream()
                    .collect(Collectors.toMap(Rise::counter, Rise::amount, Long::sum));
            assertThat(stored).isEqualTo(total);
            assertThat(tables.hosts().find(host.name()).orElseThrow().newest().sequence())
                .isEqualTo(records.size());
            jobs.forEach(
                (id, truth) -> {
                  boolean ended =
                      delivered.stream()
                          .anyMatch(
                              record ->
                                  record.event() instanceof RunEvent.Ended end
                                      && end.run().job().id() == id);
                  List<Dispatch> dispatches =
                      tables.jobs().uses(new JobId(id, 0)).stream()
                          .flatMap(
                              use -> Judges.ofJobs(config).judge(tables.jobEvidence(use)).stream())
                          .toList();
                  assertThat(dispatches).hasSizeBetween(ended ? 1 : 0, 1);
                  dispatches.forEach(dispatch -> compare(dispatch, truth, ended));
                });
          });
    }
  }

  private static List<Sample> play(
      Random random, SimHost host, Config config, Map<Long, Truth> jobs, Map<String, Long> total)
      throws IOException {
    Sampler sampler = new Sampler(config, new ProcessRunner(), warning -> {});
    Caller caller = new Caller("root", true);
    List<Long> running = new ArrayList<>();
    List<Sample> records = new ArrayList<>(List.of(sampler.sample(new Occasion.Report()).sample()));
    for (int step = 0; step < 30; step++) {
      host.advance(Duration.ofSeconds(1 + random.nextInt(900)), 0.3);
      if (random.nextBoolean()) {
        String counter = COUNTERS.get(random.nextInt(COUNTERS.size()));
        long amount = 1L + random.nextInt(200);
        host.port(0).raise(counter, amount);
        total.merge(counter, amount, Long::sum);
        for (long job : running) {
          jobs.get(job).rises.merge(counter, amount, Long::sum);
          if (running.size() > 1) {
            jobs.get(job).shared.add(counter);
          }
        }
      }
      Occasion occasion = new Occasion.Report();
      int choice = random.nextInt(3);
      if (choice == 0) {
        long job = jobs.size() + 1L;
        jobs.put(job, new Truth());
        running.add(job);
        occasion = new Occasion.JobStart(new JobId(job, 0), caller);
      } else if (choice == 1 && !running.isEmpty()) {
        occasion =
            new Occasion.JobEnd(
                new JobId(running.remove(random.nextInt(running.size())), 0), caller);
      }
      records.add(sampler.sample(occasion).sample());
    }
    return records;
  }

  private static boolean isBeside(HostRun run, Evidence evidence) {
    return evidence.from().isBefore(run.start()) || evidence.to().isAfter(run.end());
  }

  private static void compare(Dispatch dispatch, Truth truth, boolean ended) {
    PortWindow port = dispatch.runs().get(0).ports().get(0);
    for (String counter : COUNTERS) {
      Delta delta = port.deltas().get(counter);
      long real = truth.rises.getOrDefault(counter, 0L);
      if (ended || delta.certainty() == Delta.Certainty.EXACT) {
        assertThat(delta).as(counter).isEqualTo(Delta.of(real, false));
      } else {
        assertThat(delta.amount()).as(counter).isLessThanOrEqualTo(real);
      }
    }
    for (Finding finding : dispatch.findings()) {
      Evidence evidence = finding.evidence();
      if (evidence != null && ended && isBeside(dispatch.runs().get(0), evidence)) {
        assertThat(finding.bearing()).isEqualTo(Bearing.UNSURE);
        assertThat(finding.message())
            .contains("which met " + truth.rises.get(evidence.counter()) + " more");
      } else if (evidence != null && ended) {
        assertThat(evidence.amount()).isEqualTo(truth.rises.get(evidence.counter()));
        assertThat(finding.attribution())
            .isEqualTo(
                truth.shared.contains(evidence.counter())
                    ? Attribution.SHARED
                    : Attribution.EXCLUSIVE);
      }
    }
  }
}
