package io.bhealth.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.model.Sample;
import io.bhealth.sim.Ran;
import io.bhealth.sim.SimCluster;
import io.bhealth.spool.SiteKey;
import io.bhealth.spool.Spool;
import io.bhealth.testing.ManualClock;
import io.bhealth.testing.OwnSession;
import io.bhealth.testing.Postgres;
import io.bhealth.testing.ScriptedHost;
import io.bhealth.testing.Wait;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two pollers on one PostgreSQL store, through a freeze, a kill and a restart of the server. */
class FailoverIT {
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final Duration TAKEOVER = Duration.ofSeconds(30);

  private record Candidate(Process process, Path log) {
    String said() throws IOException {
      return Files.readString(log);
    }

    int terms() throws IOException {
      return said().split("polling ", -1).length - 1;
    }

    String get(String path) throws Exception {
      Matcher address = Pattern.compile("serving (http://[^/]+)").matcher(said());
      if (!address.find()) {
        return "";
      }
      HttpResponse<String> response =
          HttpClient.newHttpClient()
              .send(
                  HttpRequest.newBuilder(URI.create(address.group(1) + path))
                      .timeout(PATIENCE)
                      .build(),
                  HttpResponse.BodyHandlers.ofString());
      return response.statusCode() + " " + response.body();
    }

    void signal(String name) {
      Ran.run(List.of("sh", "-c", "kill -" + name + " " + process.pid()), Map.of()).ok();
    }
  }

  @TempDir Path folder;
  private final List<Candidate> candidates = new ArrayList<>();
  private final ManualClock clock = new ManualClock(Instant.now().minus(Duration.ofMinutes(6)));
  private final Map<String, ScriptedHost> hosts = new HashMap<>();
  private Postgres server;
  private SimCluster cluster;

  @BeforeEach
  void startServer() {
    server = new Postgres();
  }

  @AfterEach
  void stopAll() throws InterruptedException {
    for (Candidate candidate : candidates) {
      candidate.process().destroyForcibly().waitFor();
    }
    if (server != null) {
      server.close();
    }
  }

  @Test
  void oneLeadsAtATimeAndEachHostIsClosedOnce() throws Exception {
    Files.writeString(folder.resolve("pgpass"), "*:*:*:guarded:" + Postgres.PASSWORD + "\n");
    cluster =
        new SimCluster(folder, 3)
            .configure("closing: {max_share: 100%}")
            .configureManagement(
                "store: " + server.emptyDatabase().replace("user=bhealth", "user=guarded"));
    for (String name : List.of("n01", "n02", "n03")) {
      hosts.put(name, new ScriptedHost(name, clock));
      deliverSample(name);
    }
    Candidate first = start("first");
    await(() -> first.terms() == 1);
    Candidate second = start("second");
    await(() -> second.said().contains("standing by: another poller leads"));
    await(() -> second.get("/metrics").contains("\nbhealth_leading 0"));
    await(() -> second.get("/api/v1/hosts").contains("n03"));

    first.signal("STOP");
    Instant frozen = Instant.now();
    await(() -> second.terms() == 1);
    assertTakenOver("SIGSTOP", frozen);
    breakAndAwaitClosure("n01");
    first.signal("CONT");
    await(() -> first.said().contains("standing by: another poller leads"));
    assertThat(first.said()).contains("lost the lead").doesNotContain("closed n01");

    second.process().destroyForcibly().waitFor();
    Instant killed = Instant.now();
    await(() -> first.terms() == 2);
    assertTakenOver("SIGKILL", killed);
    breakAndAwaitClosure("n02");

    server.stop();
    await(() -> first.said().contains("standing by: cannot reach"));
    assertThat(first.get("/metrics")).contains("\nbhealth_leading 0");
    assertThat(first.get("/api/v1/hosts")).startsWith("5");
    breakHost("n03");
    server.start();
    await(() -> first.get("/metrics").contains("\nbhealth_closed_hosts 3"));
    assertThat(first.get("/api/v1/hosts")).startsWith("200").contains("n03");

    assertThat(cluster.closedHosts()).containsExactly("n01", "n02", "n03");
    assertThat(cluster.changesAsked()).hasSize(3);
    assertThat(first.said() + second.said()).doesNotContain(Postgres.PASSWORD);
  }

  private static void assertTakenOver(String after, Instant since) {
    Duration taken = Duration.between(since, Instant.now());
    System.out.println("takeover after " + after + ": " + taken.toMillis() + " ms");
    assertThat(taken).isLessThan(TAKEOVER);
  }

  private void breakHost(String name) throws IOException {
    clock.advance(Duration.ofMinutes(2));
    hosts.get(name).raise("symbol_error", 500);
    deliverSample(name);
  }

  private void deliverSample(String name) throws IOException {
    Spool spool = new Spool(cluster.spoolDir(), SiteKey.read(cluster.keyFile()));
    Sample sample = hosts.get(name).sample();
    spool.deliver(Spool.fileName(sample), spool.seal(sample));
  }

  private void breakAndAwaitClosure(String name) throws Exception {
    breakHost(name);
    await(() -> cluster.closedHosts().contains(name));
  }

  private Candidate start(String name) throws IOException {
    Path log = folder.resolve(name + ".log");
    ProcessBuilder poll =
        new ProcessBuilder(OwnSession.of(cluster.command("poll")))
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    poll.environment().put("PGPASSFILE", folder.resolve("pgpass").toString());
    Candidate candidate = new Candidate(poll.start(), log);
    candidates.add(candidate);
    return candidate;
  }

  private void await(Callable<Boolean> condition) throws Exception {
    Wait.until(
        condition,
        () -> {
          StringBuilder logs = new StringBuilder();
          for (Candidate candidate : candidates) {
            logs.append(candidate.said()).append("----\n");
          }
          return logs.toString();
        });
  }
}
