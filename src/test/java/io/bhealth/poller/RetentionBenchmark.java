package io.bhealth.poller;

import io.bhealth.config.Config;
import io.bhealth.config.ConfigFile;
import io.bhealth.config.Judges;
import io.bhealth.model.LsfJob;
import io.bhealth.model.RetentionPolicy;
import io.bhealth.model.Sample;
import io.bhealth.store.JobRow;
import io.bhealth.store.Store;
import io.bhealth.testing.Jdbc;
import io.bhealth.testing.ManualClock;
import io.bhealth.testing.ScriptedHost;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** For {@code examples/benchmark-retention}: ages a store of one-host jobs through every tier. */
public final class RetentionBenchmark {
  private static final int HOSTS = 200;

  private final ManualClock clock = new ManualClock(Instant.parse("2026-01-05T08:00:00Z"));
  private final Config config = ConfigFile.defaults();
  private final String location;
  private final int jobs;

  private RetentionBenchmark(String location, int jobs) {
    this.location = location;
    this.jobs = jobs;
  }

  public static void main(String[] arguments) {
    new RetentionBenchmark(arguments[0], Integer.parseInt(arguments[1])).run();
  }

  private void run() {
    try (Store store = Store.openAndMigrate(location)) {
      RetentionPolicy policy =
          new RetentionPolicy(Duration.ofDays(3), Duration.ofDays(4), Duration.ofDays(5));
      Retention retention = new Retention(policy, store, clock);
      fill(store);
      measure("nothing due", store, retention);
      for (String stage : List.of("nothing due", "nothing due", "detail", "jobs", "findings")) {
        clock.advance(Duration.ofDays(1));
        measure(stage, store, retention);
      }
    }
  }

  /** One job in a hundred meets errors. */
  private void fill(Store store) {
    SampleFiler filer = new SampleFiler(config.links());
    List<ScriptedHost> hosts =
        IntStream.range(0, HOSTS).mapToObj(i -> new ScriptedHost("n" + i, clock)).toList();
    for (int first = 1; first <= jobs; first += HOSTS) {
      List<Sample> samples = new ArrayList<>();
      for (int i = 0; i < HOSTS; i++) {
        samples.add(hosts.get(i).start(first + i));
      }
      clock.advance(Duration.ofSeconds(30));
      for (int i = 0; i < HOSTS; i++) {
        if ((first / HOSTS + i) % 100 == 0) {
          hosts.get(i).raise("symbol_error", 50);
        }
        samples.add(hosts.get(i).end(first + i));
      }
      store.update(
          tables -> samples.forEach(sample -> filer.file(tables, sample, clock.instant())));
    }
    store.update(
        tables -> {
          for (JobRow job : tables.jobs().inQuestion()) {
            Map<String, Integer> host = Map.of("n" + (job.id().id() - 1) % HOSTS, 1);
            tables
                .jobs()
                .answer(
                    job,
                    new LsfJob(job.id(), "alice", "normal", null, "DONE", host),
                    clock.instant());
          }
        });
    new Verdicts(store, Judges.ofJobs(config)).refresh();
    clock.advance(Duration.ofMinutes(1));
  }

  private void measure(String stage, Store store, Retention retention) {
    long began = System.nanoTime();
    CompletableFuture<Long> cpu =
        CompletableFuture.supplyAsync(
            () -> {
              long before = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
              retention.trim();
              return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - before;
            });
    long longestWait = 0;
    while (!cpu.isDone()) {
      long asked = System.nanoTime();
      store.read(tables -> true);
      longestWait = Math.max(longestWait, System.nanoTime() - asked);
    }
    double seconds = (System.nanoTime() - began) / 1e9;
    long bytes =
        Long.parseLong(
            Jdbc.column(
                    "jdbc:sqlite:" + location,
                    "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size")
                .get(0));
    System.out.printf(
        "%-12s %6.1f s, %6.1f s of CPU; another duty waited %4d ms at most; %5d bytes a job are left%n",
        stage, seconds, cpu.join() / 1e9, longestWait / 1_000_000, bytes / jobs);
  }
}
