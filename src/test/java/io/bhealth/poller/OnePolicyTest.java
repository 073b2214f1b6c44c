package io.bhealth.poller;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.bhealth.cli.Main;
import io.bhealth.config.Config;
import io.bhealth.config.Endpoint;
import io.bhealth.config.Judges;
import io.bhealth.exec.ProcessRunner;
import io.bhealth.host.Occasion;
import io.bhealth.host.TestHost;
import io.bhealth.judge.HostHealth;
import io.bhealth.lsf.Dialect;
import io.bhealth.lsf.LsfCommands;
import io.bhealth.metrics.CommandTimes;
import io.bhealth.metrics.OwnMetrics;
import io.bhealth.model.Finding;
import io.bhealth.model.JobId;
import io.bhealth.model.Labels;
import io.bhealth.model.Verdict;
import io.bhealth.model.metric.Point;
import io.bhealth.notify.Notifier;
import io.bhealth.sim.SimLsf;
import io.bhealth.spool.SiteKey;
import io.bhealth.spool.Spool;
import io.bhealth.store.Store;
import io.bhealth.testing.Integration;
import io.bhealth.testing.ManualClock;
import io.bhealth.testing.TestStore;
import io.bhealth.web.Pages;
import io.bhealth.web.WebServer;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * List, report, page, metrics and gate agree, through faults and changes of policy in any order.
 */
@Integration
class OnePolicyTest {
  private static final List<String> POLICIES =
      List.of(
          "",
          "limits: {symbol_error: {warn: 100, fail: 5000}}",
          "limits: {symbol_error: {fail: 20}, packet_seq_err: {warn: 5}}",
          "links: [{hosts: '*', rate: 800}]");

  @TempDir Path dir;
  private TestHost host;
  private SimLsf lsf;
  private Config live;
  private ManualClock clock;

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void everyReaderGivesTheLivePolicysAnswer(int seed) throws Exception {
    Random random = new Random(seed);
    host = new TestHost(dir, 1);
    lsf = new SimLsf(dir.resolve("lsf"), Dialect.IBM);
    // With one host the cap would be reached, and the gate off, as soon as it closed.
    IntStream.rangeClosed(1, 20).forEach(n -> lsf.addHost("n%02d".formatted(n)));
    clock = new ManualClock(host.sim.now());
    live = write("");
    Spool spool = new Spool(live.spoolDir(), SiteKey.read(live.keyFile()));
    Set<String> seen = new TreeSet<>();
    try (Store store = Store.openAndMigrate(live.store());
        WebServer web =
            WebServer.start(
                new Endpoint("127.0.0.1", 0),
                null,
                () -> new byte[0],
                new Pages(() -> live, store, clock))) {
      Poller poller =
          new Poller(
              () -> live,
              store,
              spool,
              null,
              new LsfCommands(live.lsf(), new ProcessRunner()),
              config -> new Notifier(config.notifications(), new ProcessRunner()),
              new ProcessRunner(),
              clock);
      OwnMetrics metrics =
          new OwnMetrics(
              () -> live, store, spool, new CommandTimes(new ProcessRunner(), clock), clock);
      host.take(new Occasion.Report());
      assertThat(poller.runOnce()).isTrue();
      for (long job = 1; job <= 10; job++) {
        String policy = POLICIES.get(random.nextInt(POLICIES.size()));
        // The file changes at once for hosts and commands. The poller may not have read it yet.
        Config file = write(policy);
        live = random.nextInt(3) == 0 ? live : file;
        assertThat(poller.takeTurn()).isTrue();

        boolean refused = host.start(job).refusal().isPresent();
        assertThat(poller.takeTurn()).isTrue();
        boolean linkFails =
            json("host n01").get("findings").findValuesAsText("kind").contains("link-degraded");
        assertThat(refused)
            .as("job %d refused under %s", job, policy)
            .isEqualTo(linkFails && file.equals(live));

        host.sim.advance(Duration.ofMinutes(3), 0.5);
        host.sim
            .port(0)
            .raise("symbol_error", random.nextInt(3) * 25L)
            .raise("packet_seq_err", random.nextInt(9));
        host.end(job);
        host.sim.advance(Duration.ofMinutes(2));
        clock.advance(Duration.between(clock.instant(), host.sim.now()));
        assertThat(poller.takeTurn()).isTrue();
        seen.addAll(checkJobs(store, web, metrics));
        checkHost(store, web, metrics);
      }
    }
    assertThat(seen).hasSizeGreaterThan(2);
  }

  private List<String> checkJobs(Store store, WebServer web, OwnMetrics metrics) throws Exception {
    List<String> verdicts = new ArrayList<>();
    for (JsonNode listed : json("jobs")) {
      String id = listed.get("job_id").asText();
      Verdict afresh =
          store.read(
              tables ->
                  Judges.ofJobs(live)
                      .judge(
                          tables.jobEvidence(
                              tables.jobs().uses(JobId.parse(id).orElseThrow()).get(0)))
                      .get(0)
                      .verdict());
      JsonNode report = json("job " + id);
      JsonNode page = get(web, "jobs/" + id);
      assertThat(
              List.of(
                  listed.get("verdict").asText(),
                  report.get("verdict").asText(),
                  page.get("verdict").asText()))
          .as("job %s", id)
          .containsOnly(Labels.of(afresh));
      assertThat(page.get("findings")).isEqualTo(report.get("findings"));
      verdicts.add(Labels.of(afresh));
    }
    for (Verdict verdict : Verdict.values()) {
      assertThat(value(metrics, "bhealth_job_verdicts", Labels.of(verdict)))
          .isEqualTo(Collections.frequency(verdicts, Labels.of(verdict)));
    }
    return verdicts;
  }

  private void checkHost(Store store, WebServer web, OwnMetrics metrics) throws Exception {
    JsonNode report = json("host n01");
    HostHealth afresh =
        store.read(
            tables ->
                Judges.ofHosts(live)
                    .judge(
                        tables.hostEvidence(tables.hosts().find("n01").orElseThrow()),
                        clock.instant()));
    assertThat(report.get("findings").findValuesAsText("detail"))
        .isEqualTo(afresh.findings().stream().map(Finding::message).toList());
    for (JsonNode other : List.of(json("hosts --host n01").get(0), get(web, "hosts/n01"))) {
      assertThat(other.get("findings")).isEqualTo(report.get("findings"));
      assertThat(other.get("health")).isEqualTo(report.get("health"));
    }
    assertThat(value(metrics, "bhealth_hosts", report.get("health").asText())).isEqualTo(1);
  }

  private Config write(String policy) throws IOException {
    host.configure(
        "deadline: 50s",
        "store: " + TestStore.in(dir) + "\nlsf: {bin_dir: " + lsf.binDir() + "}\n" + policy);
    return host.config();
  }

  private static int value(OwnMetrics metrics, String name, String tag) {
    return (int)
        metrics.collect().stream()
            .filter(
                point ->
                    point.metric().prometheus().equals(name) && point.tags().containsValue(tag))
            .mapToDouble(Point::value)
            .sum();
  }

  private JsonNode json(String line) throws IOException {
    StringWriter out = new StringWriter();
    String[] arguments = ("--config " + host.sim.configFile() + " " + line + " --json").split(" ");
    assertThat(
            Main.run(arguments, new PrintWriter(out), new PrintWriter(Writer.nullWriter()), clock))
        .isZero();
    return new ObjectMapper().readTree(out.toString());
  }

  private static JsonNode get(WebServer web, String path) throws IOException {
    try (InputStream body =
        URI.create("http://127.0.0.1:" + web.port() + "/api/v1/" + path).toURL().openStream()) {
      return new ObjectMapper().readTree(body);
    }
  }
}
