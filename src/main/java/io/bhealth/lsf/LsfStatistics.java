package io.bhealth.lsf;

import io.bhealth.exec.Runner;
import io.bhealth.model.Internal;
import io.bhealth.model.LsfConfig;
import io.bhealth.model.LsfMetricsConfig;
import io.bhealth.model.LsfSource;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * What the metrics ask of LSF. Different sources may be asked at once, each by one thread at a
 * time.
 */
public final class LsfStatistics {
  private static final Set<LsfSource> ONLY_ON_IBM =
      Set.of(
          LsfSource.BSLOTS, LsfSource.LSLOAD_GPU, LsfSource.BHOSTS_GPU, LsfSource.BADMIN_PERFMON);

  /**
   * One source's rows.
   *
   * @param jobsLeftOut how many jobs were beyond the cap
   * @param siblings an array's elements that ended earlier, which Datadog's check sends again
   */
  public record Answer(List<Row> rows, int jobsLeftOut, @Internal List<Row> siblings) {
    public Answer(List<Row> rows, int jobsLeftOut) {
      this(rows, jobsLeftOut, List.of());
    }
  }

  private final Client client;
  private final LsfMetricsConfig config;
  private final OverheardHosts overheard;
  private final Perfmon perfmon;
  private final CompletedJobs.Cursor summaries;
  private final CompletedJobs.Cursor details;
  private final Map<Dialect, ClusterTables> tables = new ConcurrentHashMap<>();
  private final Map<Dialect, JobUsage> usage = new ConcurrentHashMap<>();

  /** The file keeps the note that bhealth started perfmon. */
  public LsfStatistics(
      LsfConfig lsf, LsfMetricsConfig config, Path perfmonClaim, Runner runner, Clock clock) {
    this.client = new Client(lsf, runner);
    this.config = config;
    this.overheard = new OverheardHosts(clock);
    this.perfmon = new Perfmon(client, perfmonClaim);
    CompletedJobs completed = new CompletedJobs(client);
    this.summaries = completed.new Cursor(interval(LsfSource.BHIST));
    this.details = completed.new Cursor(interval(LsfSource.BHIST_DETAILS));
  }

  public static boolean exists(LsfSource source, Dialect dialect) {
    return dialect == Dialect.IBM || !ONLY_ON_IBM.contains(source);
  }

  /** Runs {@code lsid} every time. */
  public Cluster identify() throws LsfException {
    return Lsid.ask(client);
  }

  /** The same runner, whose lists of hosts spare the {@code bhosts} source its own command. */
  public Runner overhearing(Runner runner) {
    return overheard.listenTo(runner);
  }

  /** Only a process that will {@link #stopPerfmon} may start it. */
  public Answer ask(LsfSource source, Dialect dialect, Instant now, boolean mayStartPerfmon)
      throws LsfException {
    ClusterTables cluster = tables.computeIfAbsent(dialect, key -> new ClusterTables(client, key));
    Duration interval = interval(source);
    return switch (source) {
      case LSCLUSTERS -> whole(cluster.clusters());
      case LSHOSTS -> whole(cluster.hardware());
      // The poller's period is its interval and its round, so a little over one interval.
      case BHOSTS -> whole(cluster.servers(overheard.within(interval.plus(interval.dividedBy(2)))));
      case LSLOAD -> whole(cluster.load());
      case BQUEUES -> whole(cluster.queues());
      case BSLOTS -> whole(cluster.slots());
      case BJOBS -> capped(usage.computeIfAbsent(dialect, key -> new JobUsage(client, key)).ask());
      case LSLOAD_GPU -> whole(cluster.gpuLoad());
      case BHOSTS_GPU -> whole(cluster.gpuUse());
      case BADMIN_PERFMON ->
          whole(mayStartPerfmon ? perfmon.readOrStart(interval, now) : perfmon.read());
      case BHIST -> {
        CompletedJobs.Batch ended = summaries.next(now);
        summaries.pass(ended);
        yield capped(ended.fresh());
      }
      case BHIST_DETAILS -> {
        CompletedJobs.Batch ended = details.next(now);
        Answer outcomes = outcomes(capped(ended.fresh()));
        details.pass(ended);
        yield outcomes;
      }
    };
  }

  /** Stops perfmon if bhealth started it, in this process or an earlier one. */
  public void stopPerfmon() throws LsfException {
    perfmon.release();
  }

  private Answer outcomes(Answer listed) throws LsfException {
    Map<String, Row> found = JobOutcomes.ask(client, listed.rows());
    List<String> ids = listed.rows().stream().map(job -> job.get("FULL_ID")).toList();
    List<Row> rows = ids.stream().flatMap(id -> Stream.ofNullable(found.get(id))).toList();
    ids.forEach(found::remove);
    return new Answer(
        rows,
        listed.jobsLeftOut(),
        found.values().stream().limit(config.maxJobs() - rows.size()).toList());
  }

  private Duration interval(LsfSource source) {
    return config.intervals().getOrDefault(source, Duration.ofMinutes(1));
  }

  private static Answer whole(List<Row> rows) {
    return new Answer(rows, 0);
  }

  private Answer capped(List<Row> jobs) {
    int kept = Math.min(jobs.size(), config.maxJobs());
    return new Answer(jobs.subList(0, kept), jobs.size() - kept);
  }
}
