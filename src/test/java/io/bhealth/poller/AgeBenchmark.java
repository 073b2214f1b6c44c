package io.bhealth.poller;

import io.bhealth.config.Config;
import io.bhealth.config.ConfigFile;
import io.bhealth.lsf.Cluster;
import io.bhealth.lsf.HostDetail;
import io.bhealth.lsf.HostEvent;
import io.bhealth.lsf.Lsf;
import io.bhealth.lsf.LsfCommands;
import io.bhealth.lsf.LsfException;
import io.bhealth.model.LsfHost;
import io.bhealth.model.LsfJob;
import io.bhealth.model.Sample;
import io.bhealth.model.Words;
import io.bhealth.notify.Notifier;
import io.bhealth.spool.SiteKey;
import io.bhealth.spool.Spool;
import io.bhealth.store.PackedSample;
import io.bhealth.store.Store;
import io.bhealth.testing.ManualClock;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * For {@code examples/benchmark-scale}: what one more record costs a young and an old job, and how
 * soon a dead link closes beside those jobs and behind a backlog. Arguments: the configuration, the
 * {@code bhealth} command, the long job's days, and the backlog's records.
 */
public final class AgeBenchmark {
  private static final int RECORDS_TIMED = 128;
  private static final Duration MINUTE = Duration.ofMinutes(1);
  private static final Duration FIVE_MINUTES = Duration.ofMinutes(5);

  private final Config config;
  private final Store store;
  private final Spool spool;
  private final ManualClock clock;
  private final Evaluator evaluator;
  private final SampleFiler filer;

  private AgeBenchmark(Config config, Store store, Duration age) throws IOException {
    this.config = config;
    this.store = store;
    Spool.createDirectory(config.spoolDir());
    this.spool = new Spool(config.spoolDir(), SiteKey.create(config.keyFile()));
    this.clock = new ManualClock(Instant.now().minus(age).truncatedTo(ChronoUnit.SECONDS));
    this.evaluator = new Evaluator(config, store, clock);
    this.filer = new SampleFiler(config.links());
    evaluator.adopt();
  }

  public static void main(String[] arguments) throws Exception {
    Config config = ConfigFile.read(Path.of(arguments[0]));
    Duration age = Duration.ofDays(Integer.parseInt(arguments[2]));
    try (Store store = Store.openAndMigrate(config.store())) {
      AgeBenchmark bench = new AgeBenchmark(config, store, age.plusHours(30));
      List<NoisyHost> wide = bench.hosts(NoisyCluster.HOSTS, 64, FIVE_MINUTES);
      bench.file(wide.stream().map(host -> host.take(bench.clock.instant(), 1)).toList());
      bench.compare("a job on 64 hosts", wide, FIVE_MINUTES, age);
      double report = ScaleBenchmark.medianMillis(arguments[1], arguments[0], "job 1");
      ScaleBenchmark.report("ms for that job's report", report, report < 2_000);

      NoisyHost crowded = bench.hosts(NoisyCluster.HOSTS + 64, 1, MINUTE).get(0);
      bench.file(
          LongStream.rangeClosed(2, 129)
              .mapToObj(job -> crowded.take(bench.clock.instant(), job))
              .toList());
      bench.compare("a host with 128 jobs", List.of(crowded), MINUTE, Duration.ofDays(1));
      bench.closeBehind(Integer.parseInt(arguments[3]));
    }
    ScaleBenchmark.exit();
  }

  private List<NoisyHost> hosts(int first, int count, Duration noiseEvery) {
    return IntStream.range(first, first + count)
        .mapToObj(host -> new NoisyHost(host, 8, noiseEvery, clock.instant()))
        .toList();
  }

  private void compare(String subject, List<NoisyHost> hosts, Duration step, Duration age) {
    Instant start = clock.instant();
    double young = millisForOneMoreAt(start.plus(age.dividedBy(10)), hosts, step);
    double old = millisForOneMoreAt(start.plus(age), hosts, step);
    ScaleBenchmark.report(
        "ms a record for " + subject + " at " + Words.duration(age.dividedBy(10)), young, true);
    ScaleBenchmark.report("ms at " + Words.duration(age), old, old <= 2 * young);
  }

  /** The mean over records that are each stored and judged alone. */
  private double millisForOneMoreAt(Instant time, List<NoisyHost> hosts, Duration step) {
    while (clock.instant().isBefore(time)) {
      List<Sample> hour = new ArrayList<>();
      for (long left = Duration.ofHours(1).dividedBy(step); left > 0; left--) {
        clock.advance(step);
        hosts.forEach(host -> hour.add(host.sample(clock.instant())));
      }
      file(hour);
    }
    long nanos = 0;
    for (int nth = 0; nth < RECORDS_TIMED; nth++) {
      clock.advance(nth % hosts.size() == 0 ? step : Duration.ZERO);
      Sample record = hosts.get(nth % hosts.size()).sample(clock.instant());
      nanos -= System.nanoTime();
      file(List.of(record));
      nanos += System.nanoTime();
    }
    return (double) nanos / 1e6 / RECORDS_TIMED;
  }

  /** As the poller does, but for the spool. */
  private void file(List<Sample> records) {
    List<PackedSample> packed = records.parallelStream().map(PackedSample::new).toList();
    store.update(
        tables -> {
          tables.readAheadFor(records);
          evaluator.judgeFiled(
              tables,
              packed.stream()
                  .flatMap(
                      record -> filer.file(tables, record, key -> false, clock.instant()).stream())
                  .toList());
        });
    evaluator.judgeJobs();
  }

  /** The service starts on a backlog of the noisy cluster. Five links die, one after another. */
  private void closeBehind(int backlog) throws Exception {
    NoisyCluster cluster = new NoisyCluster(clock);
    List<NoisyHost> victims = hosts(NoisyCluster.HOSTS + 65, 5, null);
    file(victims.stream().map(host -> host.sample(clock.instant())).toList());
    for (long records = 0; records < backlog; ) {
      records += ScaleBenchmark.deliver(config, spool, cluster.nextTurn());
    }
    BlockingQueue<String> closed = new LinkedBlockingQueue<>();
    Lsf lsf = lsf(cluster, victims, closed);
    Poller poller =
        new Poller(
            config,
            store,
            spool,
            lsf,
            new Notifier(config.notifications(), cluster),
            cluster,
            Clock.offset(Clock.systemUTC(), Duration.between(Instant.now(), clock.instant())));
    ScheduledExecutorService threads = Executors.newScheduledThreadPool(poller.taskCount());
    double slowest = 0;
    for (NoisyHost victim : victims) {
      ScaleBenchmark.deliver(config, spool, Stream.of(victim.loseALink().sample(clock.instant())));
      long start = System.nanoTime();
      if (slowest == 0) {
        var unused = poller.start(threads);
      }
      ScaleBenchmark.require(
          MadeUpCluster.name(victim.number).equals(closed.poll(5, TimeUnit.MINUTES)),
          "it was not closed");
      double seconds = (double) (System.nanoTime() - start) / 1e9;
      ScaleBenchmark.report(
          "s to close a dead link, with %,d records waiting".formatted(spool.backlog()),
          seconds,
          seconds < 3);
      slowest = Math.max(slowest, seconds);
      Thread.sleep(3_000);
    }
    threads.shutdownNow();
    ScaleBenchmark.require(
        threads.awaitTermination(1, TimeUnit.MINUTES), "the poller did not stop");
  }

  /** The cluster's LSF, which also knows the victims and closes hosts at once. */
  private Lsf lsf(NoisyCluster cluster, List<NoisyHost> victims, BlockingQueue<String> closed) {
    Set<String> ours = ConcurrentHashMap.newKeySet();
    Function<String, LsfHost> listed =
        host -> new LsfHost(host, ours.contains(host) ? "closed_Adm" : "ok");
    Lsf real = new LsfCommands(config.lsf(), cluster);
    return new Lsf() {
      @Override
      public Cluster identify() throws LsfException {
        return real.identify();
      }

      @Override
      public List<LsfHost> hosts() throws LsfException {
        return Stream.concat(
                real.hosts().stream(),
                victims.stream().map(host -> listed.apply(MadeUpCluster.name(host.number))))
            .toList();
      }

      @Override
      public Map<String, HostDetail> details(Collection<String> hosts) {
        return hosts.stream()
            .collect(
                Collectors.toMap(
                    host -> host,
                    host -> new HostDetail(listed.apply(host), null, ours.contains(host), false)));
      }

      @Override
      public void close(String host, String comment) {
        ours.add(host);
        closed.add(host);
      }

      @Override
      public void open(String host, String comment) {
        throw new AssertionError("opened " + host);
      }

      @Override
      public List<HostEvent> hostHistory(String host) {
        return List.of();
      }

      @Override
      public List<LsfJob> jobs(Set<Long> ids) throws LsfException {
        return real.jobs(ids);
      }

      @Override
      public List<LsfJob> pastJobs(Set<Long> ids) {
        return List.of();
      }
    };
  }
}
