package io.bhealth.metrics.lsf;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.bhealth.config.Config;
import io.bhealth.config.ConfigFile;
import io.bhealth.exec.Outcome;
import io.bhealth.exec.Runner;
import io.bhealth.metrics.DogStatsdText;
import io.bhealth.metrics.PrometheusText;
import io.bhealth.model.metric.Point;
import io.bhealth.testing.Corpus;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * With {@code dogstatsd_values: datadog}, Datadog's captures give the lines that its check would
 * send. The expected lines come from its rules, applied here to the same text.
 */
class DatadogsLsfTest {
  private static final String HOST = "ip-11-21-111-198.ec2.internal";

  /** By capture: the prefix, and what each column becomes. A # marks a tag, and a + joins two. */
  private static final Map<String, String> TABLES =
      Map.of(
          "lsclusters",
          "cluster #lsf_cluster status #lsf_management_host #lsf_admin hosts servers",
          "lshosts",
          "host #lsf_host #host_type #host_model cpu_factor num_cpus max_mem max_swap is_server"
              + " num_procs num_cores num_threads max_temp",
          "lsload",
          "load #lsf_host status cpu.run_queue_length.15s cpu.run_queue_length.1m"
              + " cpu.run_queue_length.15m cpu.utilization mem.paging_rate disk.io login_users"
              + " idle_time mem.free mem.available_swap mem.available_ram",
          "bhosts",
          "server #lsf_host status slots_per_user max_jobs num_jobs running suspended"
              + " user_suspended reserved",
          "bqueues",
          "queue #queue_name priority is_open+is_active max_jobs max_jobs_per_user"
              + " max_jobs_per_processor max_jobs_per_host num_job_slots pending running suspended",
          "bslots",
          "slots backfill.available runtime_limit",
          "bjobs",
          "job #job_id+#full_job_id #status #queue #from_host #exec_host run_time cpu_used mem"
              + " time_left swap idle_factor percent_complete",
          "lsload_gpuload",
          "gpu #lsf_host #gpu_id #gpu_model mode temperature ecc utilization mem.utilization power"
              + " mem.total mem.used pstate status error",
          "bhosts_gpu",
          "server.gpu #lsf_host num_gpus num_gpus_alloc num_gpus_exclusive_alloc"
              + " num_gpus_shared_alloc num_gpus_jexclusive_alloc num_gpus_exclusive_available"
              + " num_gpus_shared_available",
          "bhist",
          "job.completed #job_id+#task_id #user #job_name pending pending_user_suspended running"
              + " user_suspended system_suspended unknown total");

  private static final String PERFMON =
      """
      Processed requests: mbatchd=mbatchd.processed_requests
      Job information queries=jobs.queries
      Host information queries=host.queries
      Queue information queries=queue.queries
      Job submission requests=jobs.submission_requests
      Jobs submitted=jobs.submitted
      Jobs dispatched=jobs.dispatched
      Jobs completed=jobs.completed
      Jobs sent to remote cluster=jobs.sent_remote
      Jobs accepted from remote cluster=jobs.accepted_remote
      Scheduling interval in second(s)=jobs.scheduling_interval
      Matching host criteria=scheduler.host_matches
      Job buckets=jobs.buckets
      Jobs reordered=jobs.reordered
      Slot utilization=slots.utilization
      Memory utilization=memory.utilization""";

  private static final Map<String, String> DETAILS =
      Map.of(
          "cpu_time", "The CPU time used is",
          "max_memory", "MAX MEM:",
          "avg_memory", "AVG MEM:",
          "mem_efficiency", "MEM Efficiency:",
          "cpu_peak", "CPU PEAK:",
          "cpu_peak_duration", "CPU PEAK DURATION:",
          "cpu_average_efficiency", "CPU AVERAGE EFFICIENCY:",
          "cpu_peak_efficiency", "CPU PEAK EFFICIENCY:");

  @TempDir Path dir;

  /** By the start of the command line; the longest start that fits counts. */
  private final NavigableMap<String, String> answers = new TreeMap<>();

  @BeforeEach
  void theCaptures() {
    Stream.of(
            "lsid",
            "lsclusters",
            "lshosts",
            "lsload",
            "bhosts",
            "bqueues",
            "bslots",
            "bjobs",
            "bhist")
        .forEach(command -> answers.put(command, capture(command)));
    answers.put("lsload -gpuload", capture("lsload_gpuload"));
    answers.put("bhosts -o", capture("bhosts_gpu"));
    answers.put("badmin", capture("badmin_perfmon_view"));
    answers.put(
        "bhist -l",
        String.join(
            "\n" + "-".repeat(78) + "\n",
            capture("bhist_2211"),
            capture("bhist_2212"),
            capture("bhist_2226")));
  }

  @ParameterizedTest
  @CsvSource({
    "lsload, badmin_perfmon_view",
    "lsload_extra_text, badmin_perfmon_view_invalid_aggregation",
    "lsload, badmin_perfmon_view_invalid_metrics"
  })
  void everyLineIsTheChecks(String load, String perfmon) throws Exception {
    answers.put("lsload", capture(load));
    answers.put("badmin", capture(perfmon));
    List<String> expected = new ArrayList<>(List.of(line("can_connect", 1, List.of())));
    TABLES.forEach(
        (name, columns) ->
            expected.addAll(table(capture(name.equals("lsload") ? load : name), columns)));
    expected.addAll(perfmon(capture(perfmon)));
    for (String job : answers.get("bhist -l").split("-{78}", -1)) {
      expected.addAll(details(job));
    }

    assertThat(sent("dogstatsd_values: datadog").filter(line -> !line.startsWith("bhealth.")))
        .containsExactlyInAnyOrderElementsOf(expected);
  }

  @Test
  void whereTheCapturesAreSilent() throws Exception {
    answers.put("lshosts", "HOST_NAME|ncpus|maxmem|server\na|4|1.5T|Dyn\n");
    answers.put("bjobs", "JOBID|STAT|CPU_USED|MEM|TIME_LEFT\n7|RUN|1:00:01|1.2 Gbytes|1:48 L\n");

    assertThat(
            sent("dogstatsd_values: datadog")
                .map(line -> line.replaceAll("ibm_spectrum_lsf.|\\|.*", "")))
        .contains(
            "host.max_mem:1.5",
            "host.is_server:0",
            "job.mem:1.2",
            "job.time_left:6480",
            "job.cpu_used:3601")
        .noneMatch(line -> line.startsWith("host.max_swap"));
  }

  @Test
  void withoutTheSettingTheUnitsAreConverted() throws Exception {
    answers.put("lsload", capture("lsload_extra_text"));

    assertThat(sent("").map(line -> line.replaceAll("ibm_spectrum_lsf.|\\|.*", "")))
        .contains("gpu.mem.total:15360", "gpu.power:25.972", "load.cpu.utilization:0.1");
  }

  @Test
  void withoutTheSettingAnArraysEarlierElementsAreNotSentAgain() throws Exception {
    assertThat(sent("").toList())
        .anyMatch(line -> line.contains("full_job_id:2226[3]"))
        .noneMatch(line -> line.contains("full_job_id:2226[1]"));
  }

  @Test
  void anOlderArrayWithTheSameIdIsNotSentAgain() throws Exception {
    String older = capture("bhist_2226").replace("2226[", "2226[10").replace("User <", "User <x");
    answers.put("bhist -l", older + "\n" + "-".repeat(78) + "\n" + answers.get("bhist -l"));

    assertThat(sent("dogstatsd_values: datadog").toList())
        .anyMatch(line -> line.contains("full_job_id:2226[1]"))
        .noneMatch(line -> line.contains("full_job_id:2226[101]"));
  }

  @Test
  void prometheusGetsTheSame() throws Exception {
    assertThat(scrape("dogstatsd_values: datadog, dogstatsd_exclude: [lsf_gpus]"))
        .isEqualTo(scrape(""))
        .contains("lsf_gpu_power_watts");
  }

  @Test
  void aFamilyThatIsSwitchedOffTakesNoOtherWithIt() throws Exception {
    assertThat(sent("dogstatsd_exclude: [lsf_jobs, lsf_servers, bhealth]").toList())
        .containsExactlyElementsOf(
            sent("")
                .filter(
                    line -> !line.matches("(bhealth\\.|ibm_spectrum_lsf\\.(job|server)\\.\\w+:).*"))
                .toList())
        .anyMatch(line -> line.startsWith("ibm_spectrum_lsf.job.completed.total:"))
        .anyMatch(line -> line.startsWith("ibm_spectrum_lsf.server.gpu.num_gpus:"));
  }

  @Test
  void everyOneOfLsfsGaugesIsInOneOfItsFamilies() throws Exception {
    assertThat(
            sent(
                "dogstatsd_exclude: [lsf_clusters, lsf_hosts, lsf_servers, lsf_load, lsf_queues,"
                    + " lsf_slots, lsf_jobs, lsf_completed_jobs, lsf_gpus, lsf_perfmon]"))
        .isNotEmpty()
        .allMatch(line -> line.startsWith("bhealth."));
  }

  private static List<String> table(String text, String layout) {
    List<String> columns = new ArrayList<>(List.of(layout.split(" ", -1)));
    String prefix = columns.remove(0) + ".";
    List<String> lines = new ArrayList<>();
    for (String row : text.lines().filter(line -> !line.startsWith("Summary")).skip(1).toList()) {
      String[] cells = row.strip().split(text.contains("|") ? " *\\| *" : "\\s+", -1);
      if (cells.length != columns.size()) {
        continue;
      }
      List<String> tags = new ArrayList<>();
      Map<String, Double> values = new HashMap<>();
      for (int at = 0; at < cells.length; at++) {
        for (String name : columns.get(at).split("\\+", -1)) {
          if (name.startsWith("#")) {
            tag(name.substring(1), cells[at]).ifPresent(tags::add);
          } else {
            values.put(name, value(name, cells[at]));
          }
        }
      }
      values.forEach((name, value) -> lines.add(line(prefix + name, value, tags)));
    }
    assertThat(lines).as(prefix).isNotEmpty();
    return lines;
  }

  private static Optional<String> tag(String name, String cell) {
    String value =
        switch (name) {
          case "job_id", "job_name" -> cell.replaceAll("\\[.*", "");
          case "task_id" -> cell.contains("[") ? cell.replaceAll(".*\\[|]", "") : "-";
          default -> cell;
        };
    return value.equals("-") ? Optional.empty() : Optional.of(name + ":" + value);
  }

  private static double value(String name, String cell) {
    return switch (name) {
      case "status" -> cell.equalsIgnoreCase("ok") ? 1 : 0;
      case "is_server" -> cell.equalsIgnoreCase("yes") ? 1 : 0;
      case "is_open" -> cell.startsWith("Open:") ? 1 : 0;
      case "is_active" -> cell.endsWith(":Active") ? 1 : 0;
      case "error" -> cell.equals("-") ? 0 : 1;
      case "time_left" -> {
        String[] parts = cell.split(":", -1);
        double minutes =
            figure(parts[parts.length - 1]) + (parts.length > 1 ? 60 * figure(parts[0]) : 0);
        yield cell.equals("-") ? -1 : 60 * minutes;
      }
      default -> figure(cell);
    };
  }

  private static double figure(String cell) {
    return cell.matches("-|UNLIMITED") ? -1 : Double.parseDouble(cell.replaceAll("\\D+$", ""));
  }

  private static List<String> perfmon(String json) throws IOException {
    Map<String, String> names = new HashMap<>();
    PERFMON.lines().map(pair -> pair.split("=", 2)).forEach(pair -> names.put(pair[0], pair[1]));
    List<String> lines = new ArrayList<>();
    for (JsonNode record : new ObjectMapper().readTree(json).path("record")) {
      String name = names.get(record.path("name").asText());
      for (String form : List.of("current", "max", "min", "avg", "total")) {
        if (name != null && record.hasNonNull(form)) {
          lines.add(
              line("perfmon." + name + "." + form, figure(record.get(form).asText()), List.of()));
        }
      }
    }
    return lines;
  }

  private static List<String> details(String job) {
    String joined = job.replaceAll("\\s", "");
    String id = after("Job<", "[^>]+", joined);
    List<String> tags =
        new ArrayList<>(
            List.of(
                "full_job_id:" + id,
                "job_name:" + after("JobName<", "[^>]+", joined),
                "user:" + after("User<", "[^>]+", joined),
                "project:" + after("Project<", "[^>]+", joined),
                "lsf_queue:" + after("toQueue<", "[^>]+", joined),
                "from_host:" + HOST,
                "exec_host:" + HOST));
    tag("job_id", id).ifPresent(tags::add);
    tag("task_id", id).ifPresent(tags::add);
    boolean done = job.contains("Done successfully");
    String prefix = "job.completed.details.";
    List<String> lines = new ArrayList<>();
    DETAILS.forEach(
        (name, label) ->
            lines.add(line(prefix + name, figure(after(label + " ", "[\\d.]+", job)), tags)));
    lines.add(line(prefix + "success", done ? 1 : 0, tags));
    lines.add(
        line(prefix + "exit_code", done ? 0 : figure(after("exit code ", "\\d+", job)), tags));
    tags.add(done ? "status:success" : "status:failure");
    lines.add(line(prefix + "status", 1, tags));
    return lines;
  }

  private static String after(String label, String form, String text) {
    Matcher found = Pattern.compile(Pattern.quote(label) + "(" + form + ")").matcher(text);
    return found.find() ? found.group(1) : "-";
  }

  private static String line(String name, double value, List<String> tags) {
    return "ibm_spectrum_lsf.%s:%s|g|#%s"
        .formatted(
            name,
            BigDecimal.valueOf(value).stripTrailingZeros().toPlainString(),
            Stream.concat(tags.stream(), Stream.of("lsf_cluster_name:test-cluster"))
                .sorted(Comparator.comparing(tag -> tag.substring(0, tag.indexOf(':'))))
                .collect(Collectors.joining(",")));
  }

  private static String capture(String name) {
    return Corpus.text("lsf/datadog/" + name + ".txt");
  }

  private Stream<String> sent(String keys) throws Exception {
    Config config = config(keys);
    return DogStatsdText.lines(collect(config), config.metrics());
  }

  private String scrape(String keys) throws Exception {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    PrometheusText.write(collect(config(keys)), text);
    return text.toString(StandardCharsets.UTF_8);
  }

  private Config config(String keys) throws Exception {
    return ConfigFile.read(
        Files.writeString(
            dir.resolve("bhealth.yaml"),
            "{store: db, lsf: {bin_dir: bin, %s}, metrics: {%s}}"
                .formatted(Collected.ALL_SOURCES, keys)));
  }

  private List<Point> collect(Config config) {
    Runner runner =
        command -> {
          String line = String.join(" ", command.arguments()).replace(dir + "/bin/", "");
          String start =
              answers.descendingKeySet().stream()
                  .filter(line::startsWith)
                  .findFirst()
                  .orElseThrow();
          return new Outcome.Exited(0, answers.get(start), "");
        };
    Clock clock = Clock.fixed(Instant.parse("2026-01-21T22:30:00Z"), ZoneOffset.UTC);
    try (LsfMetrics metrics = new LsfMetrics(config, runner, clock)) {
      return metrics.collectOnce();
    }
  }
}
