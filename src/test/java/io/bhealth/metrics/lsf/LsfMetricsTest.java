package io.bhealth.metrics.lsf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bhealth.config.ConfigFile;
import io.bhealth.exec.Outcome;
import io.bhealth.exec.ProcessRunner;
import io.bhealth.exec.Runner;
import io.bhealth.lsf.Dialect;
import io.bhealth.lsf.Lsf;
import io.bhealth.lsf.LsfCommands;
import io.bhealth.model.JobId;
import io.bhealth.model.LsfHost;
import io.bhealth.model.metric.Metric;
import io.bhealth.model.metric.Point;
import io.bhealth.sim.SimLsf;
import io.bhealth.testing.ManualClock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The collector on the simulated cluster. */
class LsfMetricsTest {
  private static final Duration MINUTE = Duration.ofMinutes(1);
  private static final String PERFMON = "metric_sources: badmin_perfmon";

  @TempDir Path dir;
  private final ManualClock clock = new ManualClock(Instant.now());
  private Runner runner = new ProcessRunner();

  private SimLsf cluster(Dialect dialect) {
    SimLsf lsf = new SimLsf(dir, dialect);
    Stream.of("n1", "n2", "n3").forEach(lsf::addHost);
    lsf.setStatus("n3", "unavail");
    lsf.submit(new JobId(1, 0), "ann", "normal", "waits");
    lsf.run(new JobId(2, 7), "bob", "normal", "runs", List.of("n1", "n1", "n2"));
    lsf.run(new JobId(3, 0), "cy", "normal", "a \"b\", c|d", List.of("n2"));
    lsf.finish(new JobId(3, 0), 1);
    return lsf;
  }

  private LsfMetrics metrics(String keys) throws Exception {
    return new LsfMetrics(Collected.config(dir, keys), runner, clock);
  }

  private Collected refreshed(LsfMetrics metrics, Duration later) {
    clock.advance(later);
    metrics.refresh();
    return new Collected(metrics.latest());
  }

  private void someoneStartsPerfmon(Instant when) throws IOException {
    Files.writeString(dir.resolve("perfmon"), when.getEpochSecond() + "\t60\n");
  }

  private static long calls(SimLsf lsf, String start) {
    return lsf.calls().stream().filter(call -> call.startsWith(start)).count();
  }

  @Test
  void eachOfThe163GaugesHasItsValue() throws Exception {
    cluster(Dialect.IBM);
    someoneStartsPerfmon(clock.instant());
    LsfMetrics metrics = metrics(Collected.ALL_SOURCES);
    Collected got = new Collected(metrics.collectOnce());
    StringBuilder table =
        new StringBuilder(
            """
            ,lsf_cluster_name:sim can_connect=1
            cluster.,lsf_cluster:sim,lsf_management_host:master,lsf_admin:lsfadmin status=1
            cluster. hosts=3 servers=3
            host.,lsf_host:n1,host_type:X86_64,host_model:Simulated cpu_factor=100 num_cpus=64
            host.,lsf_host:n1 max_mem=524288 max_swap=4096 is_server=1 num_procs=2 num_cores=32
            host.,lsf_host:n1 num_threads=1 max_temp=1572864
            load.,lsf_host:n1 status=1 cpu.utilization=0.03 disk.io=20 login_users=0 idle_time=30
            load.cpu.run_queue_length.,lsf_host:n1 15s=2 1m=2 15m=2
            load.mem.,lsf_host:n1 paging_rate=0 free=921600 available_swap=4096 available_ram=491520
            server.,lsf_host:n1 status=1 slots_per_user=32 max_jobs=64 num_jobs=2 running=2
            server.,lsf_host:n1 suspended=0 user_suspended=0 reserved=0
            queue.,queue_name:normal priority=30 is_open=1 is_active=1 max_jobs=4096
            queue. max_jobs_per_user=1024 max_jobs_per_processor=1 max_jobs_per_host=64
            queue. num_job_slots=4 pending=1 running=3 suspended=0
            slots. backfill.available=16 runtime_limit=5400
            job.,job_id:2,full_job_id:2[7],status:RUN,queue:normal,user:bob run_time=600
            job.,project:default,from_host:master,exec_host:n1:n1:n2 cpu_used=540 mem=1536
            job.,job_id:2 time_left=3000 swap=0 idle_factor=0.9 percent_complete=16.67
            gpu.,lsf_host:n2,gpu_id:1,gpu_model:Simulated mode=0 temperature=41 ecc=0 power=250
            gpu.,lsf_host:n2,gpu_id:1 utilization=80 pstate=0 status=1 error=0
            gpu.mem.,lsf_host:n2,gpu_id:1 utilization=30 total=81920 used=512
            server.gpu.num_,lsf_host:n1 gpus=2 gpus_alloc=1 gpus_exclusive_alloc=1
            server.gpu.num_gpus_,lsf_host:n1 shared_alloc=0 jexclusive_alloc=0
            server.gpu.num_gpus_,lsf_host:n1 exclusive_available=1 shared_available=1
            job.completed.,job_id:3,user:cy pending=5 pending_user_suspended=0 running=900
            job.completed. user_suspended=0 system_suspended=0 unknown=0 total=905
            job.completed.details.,full_job_id:3,user:cy,project:default,exec_host:n2 success=0
            job.completed.details.,status:failure,from_host:master,lsf_queue:normal status=1
            job.completed.details. exit_code=1 cpu_time=0 max_memory=2048 avg_memory=900
            job.completed.details. mem_efficiency=50 cpu_peak=1.5 cpu_peak_duration=60
            job.completed.details. cpu_average_efficiency=45 cpu_peak_efficiency=75
            perfmon.slots.utilization. current=75 total=60
            perfmon.memory.utilization. current=25 total=20
            """);
    String records =
        "mbatchd.processed_requests jobs.queries host.queries queue.queries"
            + " jobs.submission_requests jobs.submitted jobs.dispatched jobs.completed"
            + " jobs.sent_remote jobs.accepted_remote jobs.scheduling_interval"
            + " scheduler.host_matches jobs.buckets jobs.reordered";
    int hundreds = 0;
    for (String name : records.split(" ", -1)) {
      table.append(
          "perfmon.%s. current=N03 max=N04 min=N01 avg=N02 total=N99\n"
              .formatted(name)
              .replace("N", "" + ++hundreds));
    }

    assertThat(got.expect(table.toString()))
        .hasSize(163)
        .containsExactlyInAnyOrderElementsOf(
            LsfMetrics.catalogue().stream()
                .map(Collected::name)
                .filter(name -> !name.startsWith("bhealth."))
                .toList());
    got.expect("load.,lsf_host:n3 status=0 cpu.utilization=-\njob.,job_id:1 mem=-");
    assertThat(got.one("job.completed.total").tags()).containsEntry("job_name", "a \"b\", c|d");
    assertThat(got.points()).allMatch(point -> "sim".equals(point.tags().get("lsf_cluster_name")));
    assertThat(metrics.allHealthy()).isTrue();
    assertThat(LsfMetrics.catalogue()).extracting(Metric::prometheus).doesNotHaveDuplicates();
    Map.of("load.disk.io", 20_480.0, "load.idle_time", 1800.0, "host.max_swap", 4.0 * (1 << 30))
        .forEach(
            (name, inBaseUnit) -> {
              Point point = got.one(name, "lsf_host:n1");
              assertThat(point.value() * point.metric().toBaseUnit()).isEqualTo(inBaseUnit);
            });
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aFailingOrSilentSourceCostsOnlyItself(boolean silent) throws Exception {
    SimLsf lsf = cluster(Dialect.IBM);
    LsfMetrics metrics = metrics("metric_sources: [bjobs, bqueues, bhist, lsload]");
    assertThat(refreshed(metrics, MINUTE).all("job.mem")).hasSize(2);
    Stream.of("bjobs", "bqueues", "bhist").forEach(silent ? lsf::silence : lsf::fail);

    Collected got = refreshed(metrics, MINUTE);

    assertThat(Stream.of("bjobs", "bqueues", "bhist", "lsload").map(got::up))
        .containsExactly(0.0, 0.0, 0.0, 1.0);
    assertThat(got.all("job.mem")).isEmpty();
    assertThat(got.all("load.status")).hasSize(3);
    assertThat(metrics.allHealthy()).isFalse();
  }

  @Test
  void aHungSourceHoldsNoOtherUpAndIsNotStartedAgain() throws Exception {
    cluster(Dialect.IBM);
    Semaphore stuck = new Semaphore(0);
    Runner real = runner;
    runner =
        command -> {
          if (command.arguments().get(0).endsWith("bqueues")) {
            stuck.acquireUninterruptibly();
            // Released as the test ends, it must not write in a directory that is being removed.
            return new Outcome.Failed("released");
          }
          return real.run(command);
        };
    LsfMetrics metrics =
        metrics("metric_sources: [bqueues, bslots], metric_intervals: {bslots: 1s}");
    try {
      metrics.refresh();
      clock.advance(Duration.ofHours(1));
      Instant deadline = Instant.now().plus(MINUTE);
      while (refreshed(metrics, MINUTE).all("slots.runtime_limit").isEmpty()) {
        assertThat(Instant.now()).isBefore(deadline);
      }
      assertThat(stuck.getQueueLength()).isEqualTo(1);
    } finally {
      stuck.release(100);
    }
  }

  @Test
  void withLsfDownOnlyLsidIsAskedAndTheNameStays() throws Exception {
    SimLsf lsf = cluster(Dialect.IBM);
    LsfMetrics metrics = metrics("metric_sources: lsload");
    refreshed(metrics, MINUTE);
    lsf.fail("lsid");

    Collected got = refreshed(metrics, MINUTE);

    assertThat(got.value("can_connect", "lsf_cluster_name:sim")).isZero();
    assertThat(got.up("lsload")).isZero();
    assertThat(calls(lsf, "lsload")).isEqualTo(1);
  }

  @Test
  void aSourceThatMissedItsTurnIsAskedSoonAfterLsidAnswers() throws Exception {
    SimLsf lsf = cluster(Dialect.IBM);
    LsfMetrics metrics = metrics("metric_sources: lshosts, metric_intervals: {lshosts: 1h}");
    lsf.fail("lsid");
    assertThat(refreshed(metrics, MINUTE).up("lshosts")).isZero();
    lsf.restore("lsid");

    assertThat(refreshed(metrics, Duration.ofSeconds(10)).up("lshosts")).isEqualTo(1);
    refreshed(metrics, MINUTE);
    assertThat(calls(lsf, "lshosts")).isEqualTo(1);
  }

  @Test
  void eachSourceKeepsItsIntervalAndOldValuesGo() throws Exception {
    SimLsf lsf = cluster(Dialect.IBM);
    LsfMetrics metrics = metrics("cluster_name: hpc, metric_sources: [lsload, lshosts]");
    Stream.of(0, 14, 1).forEach(seconds -> refreshed(metrics, Duration.ofSeconds(seconds)));
    assertThat(List.of(calls(lsf, "lsload"), calls(lsf, "lshosts"))).containsExactly(2L, 1L);

    clock.advance(Duration.ofSeconds(61));
    Collected got = new Collected(metrics.latest());

    assertThat(got.all("load.status")).isEmpty();
    assertThat(got.up("lsload")).isZero();
    assertThat(got.all("host.num_cpus", "lsf_cluster_name:hpc")).hasSize(3);
  }

  @Test
  void thePollersListOfHostsIsReusedButNeverTheOtherWayRound() throws Exception {
    SimLsf lsf = cluster(Dialect.IBM);
    LsfMetrics metrics = metrics("metric_sources: bhosts");
    Lsf pollers = new LsfCommands(Collected.config(dir, "").lsf(), metrics.overhearing(runner));
    pollers.hosts();
    assertThat(refreshed(metrics, Duration.ofSeconds(16)).all("server.status")).hasSize(3);
    assertThat(calls(lsf, "bhosts")).isEqualTo(1);

    lsf.closeByAdministrator("n1", "");
    assertThat(refreshed(metrics, MINUTE).value("server.status", "lsf_host:n1")).isZero();
    lsf.openByAdministrator("n1");
    assertThat(pollers.hosts()).contains(new LsfHost("n1", "ok"));
  }

  @Test
  void theCapKeepsRunningJobsAndZeroAsksNothing() throws Exception {
    SimLsf lsf = cluster(Dialect.IBM);
    metrics("metric_sources: [bjobs, bhist, bhist_details], metric_max_jobs: 0").collectOnce();
    assertThat(calls(lsf, "b")).isZero();

    Collected got = refreshed(metrics("metric_sources: bjobs, metric_max_jobs: 1"), MINUTE);

    assertThat(got.one("job.mem").tags()).containsEntry("status", "RUN");
    assertThat(got.value("bhealth.lsf_source_jobs_left_out")).isEqualTo(1);
  }

  @Test
  void aCompletedJobComesOnceAlsoAfterAnOutage() throws Exception {
    SimLsf lsf = cluster(Dialect.IBM);
    LsfMetrics metrics = metrics("metric_sources: [bhist, bhist_details]");
    refreshed(metrics, MINUTE).expect("job.completed.,job_id:3 total=905 details.success=0");
    assertThat(calls(lsf, "bhist -C")).isEqualTo(1);
    lsf.finish(new JobId(2, 7));
    lsf.fail("bhist");
    refreshed(metrics, MINUTE);
    lsf.restore("bhist");

    Collected got = refreshed(metrics, MINUTE);

    assertThat(got.one("job.completed.total").tags()).containsEntry("task_id", "7");
    assertThat(got.value("job.completed.details.success")).isEqualTo(1);
    DateTimeFormatter minute =
        DateTimeFormatter.ofPattern("yyyy/MM/dd/HH:mm").withZone(ZoneId.systemDefault());
    String span =
        minute.format(clock.instant().minusSeconds(180)) + "," + minute.format(clock.instant());
    assertThat(lsf.calls()).contains("bhist -C " + span + " -w -u all");
  }

  @ParameterizedTest
  @EnumSource(Dialect.class)
  void anOlderLsfGivesWhatItHas(Dialect dialect) throws Exception {
    cluster(dialect).useOldFixPack();
    LsfMetrics metrics = metrics("");

    Collected got = new Collected(metrics.collectOnce());

    got.expect(
        """
        host.,lsf_host:n1 num_cpus=64 num_cores=-
        load.,lsf_host:n1 cpu.utilization=0.03 disk.io=-
        server.,lsf_host:n1 running=2
        queue. priority=30 max_jobs_per_user=1024
        """);
    boolean ibm = dialect == Dialect.IBM;
    assertThat(got.value("job.run_time", "full_job_id:2[7]")).isEqualTo(ibm ? 600.0 : null);
    assertThat(got.up("bslots")).isEqualTo(ibm ? 1.0 : null);
    assertThat(metrics.allHealthy()).isTrue();
  }

  @Test
  void withDatadogsValuesASourceThatLavaLacksHasNoSeries() throws Exception {
    cluster(Dialect.LAVA);
    Path file =
        Files.writeString(
            dir.resolve("datadog.yaml"),
            "{store: db, lsf: {bin_dir: bin, metric_sources: [bslots, bqueues]},"
                + " metrics: {dogstatsd_values: datadog}}");
    try (LsfMetrics metrics =
        new LsfMetrics(ConfigFile.read(file), new ProcessRunner(), Clock.systemUTC())) {
      assertThat(new Collected(metrics.collectOnce()).all("bhealth.lsf_source_up"))
          .extracting(up -> up.tags().get("source") + "=" + up.value())
          .containsExactly("bqueues=1.0");
      assertThat(metrics.allHealthy()).isTrue();
    }
  }

  @Test
  void perfmonIsStoppedIfAnEarlierPollerStartedIt() throws Exception {
    SimLsf lsf = cluster(Dialect.IBM);
    metrics(PERFMON).refresh();
    try (LsfMetrics once = metrics(PERFMON)) {
      once.collectOnce();
    }
    assertThat(dir.resolve("perfmon")).exists();

    try (LsfMetrics restarted = metrics(PERFMON)) {
      refreshed(restarted, MINUTE).expect("perfmon. jobs.submitted.current=603");
    }

    assertThat(lsf.calls()).containsOnlyOnce("badmin perfmon start 60", "badmin perfmon stop");
    assertThat(dir.resolve("db.perfmon")).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void perfmonThatSomeoneElseStartedOrRestartedIsLeft(boolean oursAtFirst) throws Exception {
    SimLsf lsf = cluster(Dialect.IBM);
    if (!oursAtFirst) {
      someoneStartsPerfmon(clock.instant());
    }
    try (LsfMetrics metrics = metrics(PERFMON)) {
      metrics.refresh();
      refreshed(metrics, MINUTE);
      if (oursAtFirst) {
        someoneStartsPerfmon(clock.instant().plusSeconds(120));
      }
    }
    assertThat(calls(lsf, "badmin perfmon start")).isEqualTo(oursAtFirst ? 1 : 0);
    assertThat(calls(lsf, "badmin perfmon stop")).isZero();
  }

  @Test
  void perfmonIsNotStartedUnaskedNorClaimedWhenRefused() throws Exception {
    SimLsf lsf = cluster(Dialect.IBM);
    metrics(PERFMON).collectOnce();
    assertThat(
            refreshed(metrics(PERFMON + ", badmin_perfmon_auto: false"), MINUTE)
                .up("badmin_perfmon"))
        .isZero();
    assertThat(calls(lsf, "badmin perfmon start")).isZero();

    lsf.denyAdministrator();
    assertThat(refreshed(metrics(PERFMON), MINUTE).up("badmin_perfmon")).isZero();
    assertThat(dir.resolve("db.perfmon")).doesNotExist();
  }

  @Test
  void mistakesInTheKeysAreNamed() {
    assertThatThrownBy(() -> metrics("metric_sources: [bjob], metric_intervals: {bhist: 30s}"))
        .hasMessageContaining("did you mean bjobs?")
        .hasMessageContaining("lsf.metric_intervals.bhist");
  }
}
