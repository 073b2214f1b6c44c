package io.bhealth.metrics.lsf;

import io.bhealth.config.Config;
import io.bhealth.exec.Runner;
import io.bhealth.exec.Workers;
import io.bhealth.lsf.Cluster;
import io.bhealth.lsf.LsfException;
import io.bhealth.lsf.LsfStatistics;
import io.bhealth.model.LsfMetricsConfig;
import io.bhealth.model.LsfSource;
import io.bhealth.model.metric.Metric;
import io.bhealth.model.metric.Point;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Collects LSF's metrics. Each source runs on a thread of its own, so one that fails or hangs costs
 * only itself, and reading the latest values never waits for LSF.
 */
public final class LsfMetrics implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(LsfMetrics.class);
  private static final Metric CAN_CONNECT =
      Metric.gauge("ibm_spectrum_lsf.can_connect", "lsf_up", 1, "1 if lsid answers, else 0.");

  private record Contact(Instant at, Map<String, String> tags, boolean answered) {}

  private final LsfMetricsConfig config;
  private final LsfStatistics lsf;
  private final Clock clock;
  private final List<Source> sources = new ArrayList<>();
  private final Duration shortestInterval;
  private final Duration timeout;
  private volatile @Nullable Contact contact;
  private volatile boolean managesPerfmon;
  private volatile boolean closed;

  /** Runs nothing yet. */
  public LsfMetrics(Config config, Runner runner, Clock clock) {
    this.config = config.lsfMetrics();
    this.lsf = new LsfStatistics(config.lsf(), this.config, perfmonClaim(config), runner, clock);
    this.clock = clock;
    this.timeout = config.lsf().timeout();
    Map<LsfSource, Duration> intervals = new TreeMap<>(this.config.intervals());
    intervals.keySet().removeIf(source -> source.isPerJob() && this.config.maxJobs() == 0);
    boolean asDatadog = config.metrics().sent().values().areDatadogs();
    intervals.forEach(
        (name, every) -> sources.add(new Source(name, every, lifetime(every), asDatadog, clock)));
    this.shortestInterval =
        intervals.values().stream().min(Comparator.naturalOrder()).orElse(Duration.ZERO);
  }

  /** Datadog's 163 gauges, and then the health of the sources. */
  public static List<Metric> catalogue() {
    return Stream.of(
            Stream.of(CAN_CONNECT),
            Stream.of(LsfSource.values()).map(Families::of).flatMap(Family::metrics),
            Stream.of(Source.UP, Source.DURATION, Source.LEFT_OUT))
        .flatMap(metrics -> metrics)
        .toList();
  }

  /** The runner to give the poller's own LSF commands, so that {@code bhosts} is not run twice. */
  public Runner overhearing(Runner runner) {
    return lsf.overhearing(runner);
  }

  /** Asks every source now and waits for all. It changes nothing in LSF. */
  public synchronized List<Point> collectOnce() {
    // No source runs more commands than this, and each has its deadline.
    collect(sources, timeout.multipliedBy(10));
    return latest();
  }

  /** Asks the sources that are due. One that outlasts the shortest interval is left to finish. */
  public synchronized void refresh() {
    managesPerfmon = config.perfmonAuto();
    Instant now = clock.instant();
    List<Source> due = sources.stream().filter(source -> source.isDue(now)).toList();
    if (!due.isEmpty() && !closed) {
      collect(due, shortestInterval);
    }
  }

  /** The values in hand, without those that should long have been renewed. It runs nothing. */
  public List<Point> latest() {
    Instant now = clock.instant();
    List<Point> points = new ArrayList<>();
    Contact last = contact;
    if (last != null && !now.isAfter(last.at().plus(lifetime(shortestInterval)))) {
      points.add(CAN_CONNECT.at(last.tags(), last.answered() ? 1.0 : 0.0));
    }
    sources.forEach(source -> points.addAll(source.latest(now)));
    return points;
  }

  /** Whether LSF answered, and every source that it has worked the last time. */
  public boolean allHealthy() {
    Instant now = clock.instant();
    Contact last = contact;
    return (last == null || last.answered())
        && sources.stream().allMatch(source -> source.isHealthy(now));
  }

  /** After any {@link #refresh}, stops perfmon if bhealth started it. */
  @Override
  public void close() {
    closed = true;
    if (managesPerfmon) {
      try {
        lsf.stopPerfmon();
      } catch (LsfException e) {
        LOG.warn("perfmon is left running: {}", e.getMessage());
      }
    }
  }

  private void collect(List<Source> due, Duration patience) {
    Instant now = clock.instant();
    Optional<Cluster> cluster = identify();
    Map<String, String> tags = tags(cluster);
    contact = new Contact(clock.instant(), tags, cluster.isPresent());
    CountDownLatch finished = new CountDownLatch(due.size());
    for (Source source : due) {
      source.begin(now);
      Workers.startThread(
          "bhealth-" + source.name().key(),
          () -> {
            ask(source, cluster, tags, now);
            finished.countDown();
          });
    }
    try {
      if (!finished.await(patience.toMillis(), TimeUnit.MILLISECONDS)) {
        LOG.debug("{} of LSF's sources are still at work", finished.getCount());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void ask(
      Source source, Optional<Cluster> cluster, Map<String, String> tags, Instant now) {
    if (cluster.isEmpty()) {
      source.skip(tags);
    } else if (LsfStatistics.exists(source.name(), cluster.get().dialect())) {
      source.collect(
          () -> lsf.ask(source.name(), cluster.get().dialect(), now, managesPerfmon), tags);
    } else {
      source.lack(tags);
    }
  }

  private Optional<Cluster> identify() {
    try {
      return Optional.of(lsf.identify());
    } catch (LsfException e) {
      Contact last = contact;
      if (last == null || last.answered()) {
        LOG.warn("no metrics from LSF: {}", e.getMessage());
      }
      return Optional.empty();
    }
  }

  /** Through an outage the cluster keeps the name that it had. */
  private Map<String, String> tags(Optional<Cluster> cluster) {
    Contact last = contact;
    return Optional.ofNullable(config.clusterName())
        .or(() -> cluster.map(Cluster::name))
        .map(name -> Map.of("lsf_cluster_name", name))
        .orElse(last == null ? Map.of() : last.tags());
  }

  private Duration lifetime(Duration interval) {
    return interval.multipliedBy(2).plus(timeout);
  }

  private static Path perfmonClaim(Config config) {
    return Path.of(
        (config.store().startsWith("jdbc:") ? "/var/lib/bhealth/bhealth" : config.store())
            + ".perfmon");
  }
}
