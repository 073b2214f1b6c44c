package io.bhealth.metrics.lsf;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.config.Config;
import io.bhealth.testing.LiveVolclava;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The metrics of a live Volclava. */
class LiveMetricsTest {
  @TempDir Path dir;
  private final LiveVolclava live = new LiveVolclava();

  private Collected collect(String sources) throws Exception {
    Config config =
        Collected.config(dir, sources.isEmpty() ? "" : "metric_sources: [" + sources + "]");
    try (LsfMetrics metrics = new LsfMetrics(config, live, Clock.systemUTC())) {
      Collected got = new Collected(metrics.collectOnce());
      assertThat(metrics.allHealthy()).as("healthy").isTrue();
      return got;
    }
  }

  @Test
  void theDefaultSourcesWorkWithoutLsclustersAndBslots() throws Exception {
    Path etc = Files.createDirectory(dir.resolve("etc"));
    Files.createFile(etc.resolve("lsf.conf"));
    Files.writeString(
        etc.resolve("lsf.cluster.lava"),
        "Begin ClusterAdmins\nAdministrators = lavaadm ops\nEnd ClusterAdmins\n");
    live.answer("lshosts -w", "lshosts-w")
        .answer("lsload -w", "lsload-w")
        .answer("bqueues -w", "bqueues-w")
        .answer("bhosts -w", "bhosts-w-host-down")
        .answer("bjobs -w", "bjobs-w-host-down");

    Collected got = collect("");

    got.expect(
        """
        ,lsf_cluster_name:lava can_connect=1
        cluster.,lsf_cluster:lava,lsf_management_host:mgmt,lsf_admin:lavaadm status=1 hosts=4 servers=4
        host.,lsf_host:n02,host_type:linux,host_model:IntelI5 cpu_factor=100 num_cpus=2 is_server=1
        host.,lsf_host:n02 max_mem=24102 max_swap=- num_cores=-
        load.,lsf_host:mgmt status=1 cpu.utilization=0.84 disk.io=- login_users=0 idle_time=8
        load.cpu.run_queue_length.,lsf_host:mgmt 15s=1 1m=10.9 15m=7.7
        load.mem.,lsf_host:mgmt paging_rate=0 free=12288 available_swap=0 available_ram=20480
        queue.,queue_name:normal priority=30 is_open=1 is_active=1 max_jobs=- max_jobs_per_user=-
        queue.,queue_name:normal num_job_slots=4 pending=1 running=3 suspended=0
        server.,lsf_host:n01 status=1 max_jobs=4 slots_per_user=- num_jobs=0
        server.,lsf_host:n02 status=0 num_jobs=1 running=1 suspended=0 user_suspended=0 reserved=0
        server.,lsf_host:mgmt status=0 max_jobs=0
        job.,job_id:36,status:UNKWN,user:alice,queue:normal,exec_host:n02 run_time=-
        """);
    assertThat(got.up("bslots")).isNull();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "lshosts | lshosts-w-host-down | host.,lsf_host:n02 cpu_factor=100 num_cpus=- max_mem=-",
        "lsload | lsload-w-host-down | load.,lsf_host:n02 status=0 cpu.utilization=- mem.free=-",
        "lsload | lsload-w-host-down | load.,lsf_host:n03 status=1 cpu.run_queue_length.1m=5.5",
        "lsload | lsload-w-busy | load.,lsf_host:n03 status=0 cpu.run_queue_length.1m=2 cpu.utilization=0.43",
        "lsload | lsload-w-locked | load.,lsf_host:n01 status=0 idle_time=18",
        "lsload | lsload-w-locked | load.,lsf_host:n02 status=1 idle_time=300000 mem.available_ram=23552",
        "bqueues | bqueues-w-closed | queue.,queue_name:plain is_open=0 is_active=0 num_job_slots=0",
        "bqueues | bqueues-w-closed | queue.,queue_name:normal is_open=1 pending=1 running=1"
      })
  void hostsAndQueuesThatAreNotOk(String source, String capture, String values) throws Exception {
    live.answer(source, capture);
    collect(source).expect(values);
  }

  @Test
  void aClusterWhoseFileCannotBeReadLacksOnlyItsAdministrator() throws Exception {
    live.answer("lshosts", "lshosts-w-host-down");
    Collected got = collect("lsclusters");
    got.expect("cluster.,lsf_cluster:lava hosts=4 servers=4");
    assertThat(got.one("cluster.hosts").tags().getOrDefault("lsf_admin", "")).isEmpty();
  }

  @Test
  void completedJobsWithOddNames() throws Exception {
    live.answer("bhist -C", "bhist-C").answer("bhist -l", "bhist-l-all");

    Collected got = collect("bhist, bhist_details");

    assertThat(got.all("job.completed.total")).hasSize(31);
    // Job 9's name leaves its owner in doubt in bhist -l.
    assertThat(got.all("job.completed.details.success")).hasSize(30);
    got.expect(
        """
        job.completed.,job_id:1 pending=98 running=0 total=98
        job.completed.,job_id:9,user:bob pending=6 running=7 total=13
        job.completed.,job_id:11 pending=7 pending_user_suspended=0 running=7 total=14
        job.completed.,job_id:21,user:averyverylongusername pending=14 running=6 total=20
        job.completed.,job_id:24 pending=3 running=4 unknown=0 total=7
        job.completed.details.,full_job_id:6,from_host:mgmt success=0 exit_code=130 cpu_time=0.4
        job.completed.details.,full_job_id:5,project:default success=1 exit_code=0 cpu_time=0.7
        job.completed.details.,full_job_id:4[3],exec_host:n01 success=1 cpu_time=0.3
        job.completed.details.,full_job_id:26 success=0 exit_code=1 max_memory=-
        """);
    Map.of("11", "name Dec 29 03:08", "15", "echo x[3]", "16", "one", "10", "größe 测试 🚀")
        .forEach(
            (id, name) ->
                assertThat(got.one("job.completed.total", "job_id:" + id).tags())
                    .containsEntry("job_name", name));
  }

  @Test
  void completedJobsWhoseIdsHaveWrapped() throws Exception {
    live.answer("bhist -C", "bhist-C-reused-id").answer("bhist -l", "bhist-l-reused-id");

    Collected got = collect("bhist, bhist_details");

    assertThat(got.all("job.completed.total")).hasSize(9);
    got.expect(
        """
        job.completed.,job_id:999998,job_name:wrap3 pending=15 running=3 total=18
        job.completed.,job_id:3,job_name:wrap6 pending=6 running=3 total=9
        job.completed.details.,full_job_id:3,user:bob success=1 cpu_time=0.1
        """);
  }
}
