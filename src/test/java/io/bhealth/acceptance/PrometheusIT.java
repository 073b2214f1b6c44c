package io.bhealth.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.bhealth.metrics.HostMetrics;
import io.bhealth.metrics.OwnMetrics;
import io.bhealth.metrics.lsf.LsfMetrics;
import io.bhealth.model.JobId;
import io.bhealth.model.LsfSource;
import io.bhealth.model.metric.Metric;
import io.bhealth.sim.Ran;
import io.bhealth.sim.SimCluster;
import io.bhealth.testing.Requires;
import io.bhealth.testing.UdpListener;
import io.bhealth.testing.Wait;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real Prometheus and a DogStatsD listener on the built poller, with every LSF source on. */
class PrometheusIT {
  private static final Path RULES =
      SimCluster.BUILT.resolve("config/prometheus/bhealth-alerts.yaml");
  private static final Path DASHBOARD = SimCluster.BUILT.resolve("config/grafana/bhealth.json");
  private static final Pattern OUR_METRIC = Pattern.compile("\\b(?:bhealth|lsf)_(?!host\\))\\w+");

  private static final Pattern OF_SWEEPS = Pattern.compile("\\.(sweep_|bad_link)");

  @TempDir Path folder;
  private final List<Process> started = new ArrayList<>();

  @AfterEach
  void stop() throws InterruptedException {
    for (Process process : started) {
      process.destroyForcibly().waitFor();
    }
  }

  @Test
  void theRulesFireOnFaultsAndOnNothingElse() {
    promtool("check", "rules", RULES.toString());
    promtool("test", "rules", "src/test/resources/prometheus/alert-cases.yaml");
  }

  @Test
  void rulesAndPanelsNameMetricsThatExist() throws IOException {
    List<String> known =
        Stream.of(HostMetrics.catalogue(), OwnMetrics.catalogue(), LsfMetrics.catalogue())
            .flatMap(List::stream)
            .map(Metric::prometheus)
            .toList();
    List<String> named =
        OUR_METRIC
            .matcher(Files.readString(RULES) + Files.readString(DASHBOARD))
            .results()
            .map(match -> match.group())
            .toList();
    assertThat(named).hasSizeGreaterThan(30).isSubsetOf(known);
  }

  @Test
  void prometheusScrapesThePollerAndDatadogGetsEveryGauge() throws Exception {
    String sources =
        Stream.of(LsfSource.values()).map(LsfSource::key).collect(Collectors.joining(", "));
    try (UdpListener datadog = new UdpListener()) {
      SimCluster cluster =
          new SimCluster(folder, 2)
              .configure("lsf: {metric_sources: [" + sources + "]}")
              .configureManagement(
                  "metrics: {dogstatsd: '" + datadog.address() + "', interval: 500ms}")
              .configureManagement("notify: {command: [cat]}");
      String name = "a \"b\", c|d\\e";
      cluster.lsf().run(new JobId(7, 0), "user1", "normal", name, List.of("n01"));
      cluster.lsf().finish(new JobId(7, 0));
      cluster.lsf().run(new JobId(8, 0), "user1", "normal", "running", List.of("n01"));
      cluster.host("n02").sample();
      cluster.host("n02").port(0).link(200, 2);
      cluster.host("n02").sample();
      String poller = start("poller", cluster.command("poll"), "serving http://([^/]+)/");

      // LSF has perfmon's figures only a period after the start; CapturedMetricsTest sends those.
      List<String> gauges =
          Stream.concat(LsfMetrics.catalogue().stream(), OwnMetrics.catalogue().stream())
              .map(Metric::datadog)
              .filter(
                  gauge ->
                      gauge != null
                          && !gauge.contains(".perfmon.")
                          && !OF_SWEEPS.matcher(gauge).find())
              .toList();
      datadog.receiveUntil(
          lines ->
              lines.stream()
                  .map(line -> line.substring(0, line.indexOf(':')))
                  .collect(Collectors.toSet())
                  .containsAll(gauges));

      Path settings =
          Files.writeString(
              folder.resolve("prometheus.yml"),
              """
              global: {scrape_interval: 1s, evaluation_interval: 1s}
              rule_files: ['%s']
              scrape_configs: [{job_name: bhealth, static_configs: [{targets: ['%s']}]}]
              """
                  .formatted(RULES, poller));
      String prometheus =
          start(
              "prometheus",
              List.of(
                  Requires.program("prometheus").toString(),
                  "--config.file=" + settings,
                  "--storage.tsdb.path=" + folder.resolve("series"),
                  "--web.listen-address=127.0.0.1:0"),
              "(?s)Listening on\" address=(\\S+).*Server is ready");
      await(
          "prometheus",
          () -> !query(prometheus, "ALERTS{alertname='BhealthHostsClosed'}").isEmpty());
      assertThat(
              query(prometheus, "bhealth_findings{kind='link-degraded',severity='fail'}")
                  .at("/0/value/1")
                  .asText())
          .isEqualTo("1");
      assertThat(query(prometheus, "lsf_job_completed_success").at("/0/metric/job_name").asText())
          .isEqualTo(name);
      List<String> panels =
          new ObjectMapper().readTree(DASHBOARD.toFile()).findValuesAsText("expr");
      assertThat(panels).hasSizeGreaterThan(15);
      for (String panel : panels) {
        assertThat(query(prometheus, panel.replace("$host", ".*")).isArray()).as(panel).isTrue();
      }

      checkMetrics(get("http://" + poller + "/metrics"));
      checkMetrics(cluster.host("n02").bhealth("metrics", "host").ok().stdout());
    }
  }

  private void checkMetrics(String text) throws Exception {
    Process check =
        new ProcessBuilder(Requires.program("promtool").toString(), "check", "metrics")
            .redirectInput(Files.writeString(folder.resolve("scrape"), text).toFile())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("promtool").toFile())
            .start();
    started.add(check);
    await("promtool", () -> !check.isAlive());
    assertThat(text).contains("# TYPE bhealth_");
    assertThat(check.exitValue()).as(Files.readString(folder.resolve("promtool"))).isZero();
  }

  private static void promtool(String... arguments) {
    Ran.run(
            Stream.concat(Stream.of(Requires.program("promtool").toString()), Stream.of(arguments))
                .toList(),
            Map.of())
        .ok();
  }

  /** Returns the address that the program's log gives. */
  private String start(String log, List<String> command, String address) throws Exception {
    started.add(
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve(log).toFile())
            .start());
    Matcher found = Pattern.compile(address).matcher("");
    await(log, () -> found.reset(Files.readString(folder.resolve(log))).find());
    return found.group(1);
  }

  private static JsonNode query(String prometheus, String query) throws Exception {
    return new ObjectMapper()
        .readTree(
            get("http://" + prometheus + "/api/v1/query?query=" + URLEncoder.encode(query, UTF_8)))
        .at("/data/result");
  }

  private static String get(String url) throws Exception {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url)).timeout(Duration.ofMinutes(1)).build();
    return HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString()).body();
  }

  private void await(String log, Callable<Boolean> condition) throws Exception {
    Wait.until(condition, () -> Files.readString(folder.resolve(log)));
  }
}
