package io.bhealth.poller;

import com.sun.management.OperatingSystemMXBean;
import io.bhealth.config.Config;
import io.bhealth.config.ConfigFile;
import io.bhealth.lsf.LsfCommands;
import io.bhealth.model.Sample;
import io.bhealth.model.Verdict;
import io.bhealth.notify.Notifier;
import io.bhealth.sim.Ran;
import io.bhealth.spool.SiteKey;
import io.bhealth.spool.Spool;
import io.bhealth.store.Store;
import io.bhealth.testing.ManualClock;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * For {@code examples/benchmark-scale}: feeds the real poller a {@link BusyCluster}, and reports.
 * Only the poller's turns are timed, not the making of the records. Arguments: the configuration,
 * the {@code bhealth} command, and how many records.
 */
public final class ScaleBenchmark {
  private static final OperatingSystemMXBean SYSTEM =
      ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);

  private static boolean missed;

  private ScaleBenchmark() {}

  public static void main(String[] arguments) throws Exception {
    Config config = ConfigFile.read(Path.of(arguments[0]));
    int total = Integer.parseInt(arguments[2]);
    Duration history =
        BusyCluster.JOB.plus(BusyCluster.PAUSE).multipliedBy(total / (2L * BusyCluster.HOSTS));
    ManualClock clock = new ManualClock(Instant.now().minus(history));
    BusyCluster cluster = new BusyCluster(clock);
    Spool.createDirectory(config.spoolDir());
    Spool spool = new Spool(config.spoolDir(), SiteKey.create(config.keyFile()));
    try (Store store = Store.openAndMigrate(config.store())) {
      Poller poller =
          new Poller(
              config,
              store,
              spool,
              new LsfCommands(config.lsf(), cluster),
              new Notifier(config.notifications(), cluster),
              cluster,
              clock);
      long wall = 0;
      long processor = 0;
      int queries = 0;

      long sizeAfterFirstJobs = 0;
      for (int records = BusyCluster.HOSTS; records <= total; records += BusyCluster.HOSTS) {
        clock.advance(records / BusyCluster.HOSTS % 2 == 1 ? BusyCluster.PAUSE : BusyCluster.JOB);
        IntStream.range(0, BusyCluster.HOSTS)
            .parallel()
            .mapToObj(cluster.step())
            .forEach(sample -> deliver(config, spool, sample));
        wall -= System.nanoTime();
        processor -= SYSTEM.getProcessCpuTime();
        boolean worked = poller.takeTurn();
        wall += System.nanoTime();
        processor += SYSTEM.getProcessCpuTime();
        queries = Math.max(queries, cluster.takeQueries());
        require(worked, "a duty failed");
        if (records == 2 * BusyCluster.HOSTS) {
          // A host's first record also stores its ports, once.
          sizeAfterFirstJobs = Files.size(Path.of(config.store()));
        }
        if (records == total) {
          checkWork(store, spool, records);
          System.out.printf(
              "%,d records: %.0f s, %.0f s of processor time%n",
              records, wall / 1e9, processor / 1e9);
          double rate = records * 1e9 / (double) wall;
          report("records a second", rate, rate >= 1000);
          long size = Files.size(Path.of(config.store()));
          double bytes = (double) (size - sizeAfterFirstJobs) / (records - 2 * BusyCluster.HOSTS);
          report("bytes for each further record", bytes, bytes <= 1500);
          report("MB of store", (double) size / 1e6, true);
          report("LSF queries a turn", queries, queries <= 10);
          System.gc();
          report(
              "MB of live heap",
              (double) ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / 1e6,
              true);
          for (String query : List.of("job " + cluster.jobOn(0), "hosts", "jobs")) {
            double millis =
                medianMillis(
                    Stream.concat(
                            Stream.of(arguments[1], "--config", arguments[0]),
                            Stream.of(query.split(" ")))
                        .toList());
            report("ms for " + query, millis, millis < 1000);
          }
        }
      }
    }
    System.exit(missed ? 1 : 0);
  }

  /** Without the hosts' fsync, which is not the poller's to pay. */
  private static void deliver(Config config, Spool spool, Sample sample) {
    try {
      Files.write(config.spoolDir().resolve(Spool.fileName(sample)), spool.seal(sample));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void checkWork(Store store, Spool spool, int records) throws IOException {
    long generations = records / (2L * BusyCluster.HOSTS);
    Map<Verdict, Long> verdicts =
        store.read(tables -> tables.jobSummaries().verdictsSince(Instant.EPOCH));
    require(
        verdicts.equals(
            Map.of(Verdict.CLEAN, generations * 9750, Verdict.ERRORS, generations * 100)),
        "verdicts " + verdicts);
    require(spool.backlog() == 0, "records are left in the spool");
  }

  private static void require(boolean met, String otherwise) {
    if (!met) {
      throw new IllegalStateException(otherwise + ", so the figures mean nothing");
    }
  }

  private static double medianMillis(List<String> command) {
    double[] millis = new double[5];
    for (int run = 0; run < millis.length; run++) {
      long start = System.nanoTime();
      Ran.run(command, Map.of()).ok();
      millis[run] = (double) (System.nanoTime() - start) / 1e6;
    }
    Arrays.sort(millis);
    return millis[2];
  }

  private static void report(String name, double value, boolean met) {
    System.out.printf("%,10.0f %s%s%n", value, name, met ? "" : ", MISSED");
    missed |= !met;
  }
}
