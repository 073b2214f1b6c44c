package io.bhealth.metrics.lsf;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.config.Endpoint;
import io.bhealth.exec.Outcome;
import io.bhealth.exec.Runner;
import io.bhealth.metrics.DogStatsd;
import io.bhealth.metrics.DogStatsdText;
import io.bhealth.testing.Corpus;
import io.bhealth.testing.UdpListener;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** LSF's real output, and the odd forms that its manuals describe. */
class CapturedMetricsTest {
  @TempDir Path dir;

  /** By the start of the command line; the longest start that fits counts. */
  private final NavigableMap<String, Outcome> answers = new TreeMap<>();

  private void says(String command, String stdout) {
    answers.put(command, new Outcome.Exited(0, stdout, ""));
  }

  private static String ibm(String name) {
    return Corpus.text("lsf/datadog/" + name + ".txt");
  }

  private Collected collect(String keys) throws Exception {
    answers.putIfAbsent(
        "lsid", new Outcome.Exited(0, "LSF 10.1\nMy cluster name is c\nMy master name is m\n", ""));
    Runner runner =
        command -> {
          String line = String.join(" ", command.arguments()).replace(dir + "/bin/", "");
          return answers.descendingMap().entrySet().stream()
              .filter(answer -> line.startsWith(answer.getKey()))
              .map(Map.Entry::getValue)
              .findFirst()
              .orElse(new Outcome.Failed("no answer to " + line));
        };
    try (LsfMetrics metrics =
        new LsfMetrics(Collected.config(dir, keys), runner, Clock.systemUTC())) {
      return new Collected(metrics.collectOnce());
    }
  }

  @Test
  void ibmsCaptures() throws Exception {
    Stream.of("lsid", "lsclusters", "lshosts", "bhosts", "bqueues", "bslots", "bjobs", "bhist")
        .forEach(command -> says(command, ibm(command)));
    says("lsload", ibm("lsload_extra_text"));
    says("lsload -gpuload", ibm("lsload_gpuload"));
    says("bhosts -o", ibm("bhosts_gpu"));
    says("badmin", ibm("badmin_perfmon_view"));
    says(
        "bhist -l 2211 2212 2226",
        String.join(
            "\n" + "-".repeat(78) + "\n", ibm("bhist_2211"), ibm("bhist_2212"), ibm("bhist_2226")));

    Collected got = collect(Collected.ALL_SOURCES);

    got.expect(
        """
        cluster.,lsf_cluster:test-cluster,lsf_admin:ec2-user status=1 hosts=1 servers=1
        host.,host_type:X86_64,host_model:Intel_E5 cpu_factor=12.5 num_cpus=4 max_mem=16030
        host. max_swap=- is_server=1 num_procs=1 num_cores=4 num_threads=1 max_temp=81886
        load.cpu. run_queue_length.15s=0.5 run_queue_length.1m=0.7 run_queue_length.15m=0.6
        load. status=1 cpu.utilization=0.1 disk.io=15 login_users=1 idle_time=1
        load.mem. paging_rate=0 free=37823.2 available_swap=0 available_ram=14807
        server. status=1 slots_per_user=- max_jobs=4 num_jobs=0 running=0 reserved=0
        queue.,queue_name:short priority=35 is_open=1 is_active=1 max_jobs=- max_jobs_per_host=-
        slots. backfill.available=2 runtime_limit=-
        job.,job_id:173,status:RUN run_time=79 cpu_used=42 mem=7 time_left=60 swap=0
        job.,job_id:173 idle_factor=0.54 percent_complete=22
        job.,job_id:174 run_time=0 cpu_used=- mem=- time_left=120
        gpu.,gpu_id:0,gpu_model:TeslaT4 mode=0 temperature=26 ecc=0 utilization=5 power=25.972
        gpu. mem.utilization=0 mem.total=15360 mem.used=431 pstate=0 status=1 error=0
        server.gpu. num_gpus=1 num_gpus_alloc=0 num_gpus_exclusive_available=1
        perfmon.mbatchd.processed_requests. current=32 max=39 min=32 avg=35 total=71
        perfmon. slots.utilization.current=- slots.utilization.total=100 jobs.buckets.max=3
        job.completed.,job_id:2226,task_id:3,job_name:myArray pending=6 running=4 total=10
        job.completed.details.,job_id:2211,project:default success=0 exit_code=140 cpu_time=0.2
        job.completed.details.,job_id:2211 max_memory=9 avg_memory=8 mem_efficiency=0.31 cpu_peak=0
        job.completed.details.,job_id:2212,status:failure,lsf_queue:normal status=1
        job.completed.details.,full_job_id:2226[3],task_id:3 success=1 exit_code=0 avg_memory=4
        """);
    assertThat(got.all("bhealth.lsf_source_up")).hasSize(12).allMatch(up -> up.value() == 1);
    assertThat(got.one("job.mem", "job_id:175").tags()).doesNotContainKey("exec_host");
    String host = "ip-11-21-111-198.ec2.internal";
    // Only the elements that ended in the span count, and a broken host name is whole again.
    assertThat(got.one("job.completed.details.success", "job_id:2226").tags())
        .containsEntry("exec_host", host)
        .containsEntry("from_host", host)
        .containsEntry("project", "default");

    try (UdpListener datadog = new UdpListener()) {
      new DogStatsd(new Endpoint("127.0.0.1", datadog.port()), List.of()).send(got.points());
      List<String> sent = DogStatsdText.lines(got.points(), List.of()).toList();
      assertThat(datadog.receiveUntil(lines -> lines.size() >= sent.size()))
          .isEqualTo(sent)
          .contains(
              "ibm_spectrum_lsf.perfmon.mbatchd.processed_requests.total:71|g|#lsf_cluster_name:test-cluster");
    }
  }

  @Test
  void aColumnThatIsMissingCostsOnlyItself() throws Exception {
    says("lsclusters", ibm("lsclusters_err"));
    says("badmin", ibm("badmin_perfmon_view_invalid_aggregation"));
    says("lsload", ibm("lsload"));
    says("bqueues", Corpus.text("lsf/ibm-lsf-kubernetes/bqueues.txt"));
    says("lshosts", Corpus.text("lsf/ibm-lsf-quantum/lshosts_w.txt"));

    collect(Collected.ALL_SOURCES)
        .expect(
            """
            cluster. hosts=1 servers=-
            perfmon.jobs.submission_requests. current=- max=3
            load.mem. free=72704 available_ram=15360
            queue.,queue_name:night priority=1 is_open=1 is_active=0
            host. max_mem=63795.2 is_server=1 num_cores=-
            """);
  }

  @Test
  void volclavasCaptures() throws Exception {
    says("lsid", Corpus.text("lsf/ensembl-hive/lsid_openlava.txt"));
    says("lshosts -w", Corpus.text("lava/lshosts-w.txt"));
    says("bhosts -w", Corpus.text("lava/bhosts-w-unavail.txt"));
    says("bjobs -w", Corpus.text("lava/bjobs-a-w.txt"));
    says("bhist -C", Corpus.text("lava/bhist-a.txt"));
    says(
        "bhist -l",
        Corpus.text("lava/bhist-l-brequeue.txt")
            + "-".repeat(78)
            + "\n"
            + Corpus.text("lava/bhist-l-postfail.txt"));

    Collected got = collect(Collected.ALL_SOURCES);

    got.expect(
        """
        host.,lsf_host:gpu-node-with-a-long-name-03 max_mem=24102 max_temp=-
        server.,lsf_host:node2 status=0 max_jobs=1 running=1
        job.,job_id:17,exec_host:2*gpu-node-with-a-long-name-03:node2 run_time=-
        job.completed.,job_id:17 running=8
        job.completed.details.,job_id:14 success=0 exit_code=130 cpu_time=0 max_memory=-
        job.completed.details.,job_id:9 success=1
        """);
    assertThat(got.one("job.completed.total", "job_id:17").tags())
        .containsEntry("job_name", "* spaces");
  }

  @Test
  void hostsThatAreBusyOrGoneAndStrayMessages() throws Exception {
    says(
        "lsload",
        """
        Cannot connect to LSF. Please wait ...
        HOST_NAME status r15s r1m r15m ut pg io ls it tmp swp mem
        a busy 0.1*12.0 0.3 *99% 0.0 1 1 4 2T 512K 15G
        b -ok 0.1 0.2 0.3 1% 0.0 1 1 4 - 0M 100
        c unavail
        """);
    says(
        "lsclusters",
        "CLUSTER_NAME STATUS MASTER_HOST ADMIN HOSTS SERVERS\r\nc unavail m a - -\r\nYou have new mail in /x\r\n");
    says("bslots", "No backfill window exists\n");

    collect("metric_sources: [lsload, lsclusters, bslots]")
        .expect(
            """
            load.,lsf_host:a status=0 cpu.run_queue_length.1m=12 cpu.utilization=0.99
            load.mem.,lsf_host:a free=2097152 available_swap=0.5
            load.,lsf_host:b status=0 mem.free=- mem.available_ram=100
            load.,lsf_host:c status=0 cpu.utilization=-
            cluster. status=0 hosts=-
            slots. backfill.available=0 runtime_limit=-
            """);
  }

  @Test
  void brokenJsonGivesWayToTheTableAndAProjectStaysText() throws Exception {
    says(
        "bjobs",
        "JOBID|JOBINDEX|STAT|CPU_USED|TIME_LEFT|PROJ_NAME\n7|2|RUN|240:00:01|1:48 E|a|{b\n");
    says(
        "bjobs -o jobid jobindex stat queue user from_host exec_host run_time cpu_used mem"
            + " time_left swap idle_factor %complete proj_name -u",
        "{\"RECORDS\":[{\"JOBID\":\"7\",\"PROJ_NAME\":\"a\"b\"}]}");

    collect("metric_sources: bjobs")
        .expect("job.,full_job_id:7[2],project:a|{b cpu_used=864001 time_left=6480");
  }

  @Test
  void aFailedJobIsNoSuccessForItsPostJobProcessOrItsCommand() throws Exception {
    says(
        "bhist -C",
        "JOBID USER JOB_NAME PEND\n4 bob old 123456780 3 0 0 0 9\n5 ann run 2 of 3  1 2 3 4 5 6 21\n");
    says(
        "bhist -l",
        """
        Job <5>, Job Name <x>, User <ann>, Project <p>, Command <echo Done successfully
        MAX MEM: 5 Mbytes;>
        Wed Jan 21 22:12:59: Submitted from host <m>, to Queue <q>;
        Wed Jan 21 22:12:59: Dispatched to <n1>;
        Wed Jan 21 22:15:00: Exited by signal 9. The CPU time used is 1.5 seconds;
        Wed Jan 21 22:15:01: Post job process done successfully;
        """);

    Collected got = collect("metric_sources: [bhist, bhist_details]");

    got.expect(
        """
        job.completed.details. success=0 exit_code=- cpu_time=1.5 max_memory=-
        job.completed. pending=1 pending_user_suspended=2 running=3 user_suspended=4
        job.completed. system_suspended=5 unknown=6 total=21
        """);
    assertThat(got.one("job.completed.total").tags()).containsEntry("job_name", "run 2 of 3");
  }
}
