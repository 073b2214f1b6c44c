package io.bhealth.poller;

import com.sun.management.OperatingSystemMXBean;
import io.bhealth.config.Config;
import io.bhealth.config.ConfigFile;
import io.bhealth.exec.Runner;
import io.bhealth.lsf.LsfCommands;
import io.bhealth.model.Sample;
import io.bhealth.model.Verdict;
import io.bhealth.notify.Notifier;
import io.bhealth.sim.Ran;
import io.bhealth.spool.SiteKey;
import io.bhealth.spool.Spool;
import io.bhealth.store.Store;
import io.bhealth.testing.ManualClock;
import io.bhealth.testing.RoundTrips;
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
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * For {@code examples/benchmark-scale}: feeds the real poller a made-up cluster, and reports. Only
 * the poller's turns are timed, not the making of the records. Arguments: the configuration, the
 * {@code bhealth} command, how many records, and {@code tidy}, {@code noisy} or {@code postgresql}.
 */
public final class ScaleBenchmark {
  static final OperatingSystemMXBean SYSTEM =
      ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
  private static boolean missed;

  private ScaleBenchmark() {}

  public static void main(String[] arguments) throws Exception {
    Config config = ConfigFile.read(Path.of(arguments[0]));
    int total = Integer.parseInt(arguments[2]);
    boolean noisy = arguments[3].equals("noisy");
    boolean remote = arguments[3].equals("postgresql");
    ManualClock clock =
        new ManualClock(
            Instant.now()
                .minus(
                    BusyCluster.JOB
                        .plus(BusyCluster.PAUSE)
                        .multipliedBy(total / (2L * BusyCluster.HOSTS))));
    MadeUpCluster cluster = noisy ? new NoisyCluster(clock) : new BusyCluster(clock);
    Spool.createDirectory(config.spoolDir());
    Spool spool = new Spool(config.spoolDir(), SiteKey.create(config.keyFile()));
    AtomicInteger queries = new AtomicInteger();
    Runner lsf =
        command -> {
          queries.incrementAndGet();
          return cluster.run(command);
        };
    RoundTrips.delay(Duration.ofMillis(1));
    try (Store store =
        Store.openAndMigrate(
            remote ? RoundTrips.counted(System.getenv("POSTGRESQL")) : config.store())) {
      Poller poller =
          new Poller(
              config,
              store,
              spool,
              new LsfCommands(config.lsf(), lsf),
              new Notifier(config.notifications(), lsf),
              lsf,
              clock);
      long wall = 0;
      long processor = 0;
      long records = 0;
      int mostQueries = 0;
      long sizeAfterFirstJobs = 0;
      while (records < total) {
        records += deliver(config, spool, cluster.nextTurn());
        wall -= System.nanoTime();
        processor -= SYSTEM.getProcessCpuTime();
        require(poller.takeTurn(), "a task failed");
        wall += System.nanoTime();
        processor += SYSTEM.getProcessCpuTime();
        mostQueries = Math.max(mostQueries, queries.getAndSet(0));
        if (records == 2 * BusyCluster.HOSTS) {
          // A host's first record also stores its ports, once.
          sizeAfterFirstJobs = Path.of(config.store()).toFile().length();
        }
      }
      Map<Verdict, Long> verdicts =
          store.read(tables -> tables.jobSummaries().verdictsSince(Instant.EPOCH));
      long generations = records / (2L * BusyCluster.HOSTS);
      require(
          noisy
              ? verdicts.get(Verdict.CLEAN) > records / 20 && !verdicts.containsKey(Verdict.ERRORS)
              : verdicts.equals(
                  Map.of(Verdict.CLEAN, generations * 9750, Verdict.ERRORS, generations * 100)),
          "verdicts " + verdicts);
      require(spool.backlog() == 0, "records are left in the spool");
      System.out.printf(
          "%,d %s records: %.0f s, %.0f s of processor time%n",
          records, arguments[3], wall / 1e9, processor / 1e9);
      report("records a second", (double) records * 1e9 / (double) wall, true);
      report("LSF queries a turn", mostQueries, mostQueries <= 10);
      System.gc();
      report(
          "MB of live heap",
          (double) ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / 1e6,
          true);
      long size = Path.of(config.store()).toFile().length();
      if (noisy) {
        report("bytes for each record", (double) size / (double) records, true);
      } else if (!remote) {
        double bytes =
            (double) (size - sizeAfterFirstJobs) / (double) (records - 2 * BusyCluster.HOSTS);
        report("bytes for each further record", bytes, bytes <= 1500);
        for (String query : List.of("job " + ((BusyCluster) cluster).jobOn(0), "hosts", "jobs")) {
          double millis = medianMillis(arguments[1], arguments[0], query);
          report("ms for " + query, millis, millis < 1000);
        }
      }
    }
    exit();
  }

  /** Without the hosts' fsync, which is not the poller's to pay. Returns how many there were. */
  static long deliver(Config config, Spool spool, Stream<Sample> records) {
    return records
        .mapToLong(
            sample -> {
              try {
                Path part = config.spoolDir().resolve("." + Spool.fileName(sample));
                Files.move(
                    Files.write(part, spool.seal(sample)),
                    config.spoolDir().resolve(Spool.fileName(sample)));
                return 1;
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            })
        .sum();
  }

  static void require(boolean met, String otherwise) {
    if (!met) {
      throw new IllegalStateException(otherwise + ", so the figures mean nothing");
    }
  }

  static double medianMillis(String bhealth, String config, String query) {
    List<String> command =
        Stream.concat(Stream.of(bhealth, "--config", config), Stream.of(query.split(" "))).toList();
    double[] millis = new double[5];
    for (int run = 0; run < millis.length; run++) {
      long start = System.nanoTime();
      Ran.run(command, Map.of()).ok();
      millis[run] = (double) (System.nanoTime() - start) / 1e6;
    }
    Arrays.sort(millis);
    return millis[2];
  }

  static void report(String name, double value, boolean met) {
    System.out.printf(
        value < 10 ? "%10.2f %s%s%n" : "%,10.0f %s%s%n", value, name, met ? "" : ", MISSED");
    missed |= !met;
  }

  static void exit() {
    System.exit(missed ? 1 : 0);
  }
}
