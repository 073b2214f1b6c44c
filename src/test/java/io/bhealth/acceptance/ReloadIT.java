package io.bhealth.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.bhealth.model.Notice;
import io.bhealth.sim.Ran;
import io.bhealth.sim.SimCluster;
import io.bhealth.spool.SiteKey;
import io.bhealth.spool.Spool;
import io.bhealth.testing.Wait;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A running poller, as its file changes, and what {@code doctor} says of it. */
class ReloadIT {
  @TempDir Path folder;
  private SimCluster cluster;
  private Process poller;

  @AfterEach
  void stopPoller() throws InterruptedException {
    poller.destroyForcibly().waitFor();
  }

  @Test
  void thePollerFollowsItsFileAndDoctorSaysWhatItUses() throws Exception {
    // With an interval longer than this test's patience, only a reload can bring a round about.
    cluster = new SimCluster(folder, 2).configure("mode: enforce\nlsf: {hosts_interval: 5m}");
    cluster.sample();
    poller =
        new ProcessBuilder(cluster.command("poll"))
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("poller.log").toFile())
            .start();
    await(() -> poller.info().command().orElse("").endsWith("/java"));
    await(() -> hangUp() && log().contains("serving http"));
    await(() -> closable().size() == 2);

    String enforcing = Files.readString(cluster.configFile());
    Path copy =
        Files.writeString(folder.resolve("copy.yaml"), enforcing.replace("enforce", "observe"));
    assertThat(doctor(copy, "management", "poller"))
        .contains(
            "warn: it runs in enforce mode", "differs from this file, which has mode: observe");

    cluster.configure("mode: observe");
    hangUp();
    await(() -> closable().isEmpty());
    cluster.host("n02").port(0).link(200, 2);
    cluster.host("n02").sample();
    await(() -> log().contains("would-close n02"));
    assertThat(cluster.changesAsked()).isEmpty();
    assertThat(get("/metrics")).contains("\nbhealth_enforcing 0", "\nbhealth_would_close_hosts 1");
    assertThat(get("/api/v1/overview")).contains("observe");
    assertThat(pollerCheck()).contains("ok: it runs in observe mode", "no host is closed");

    Files.writeString(cluster.configFile(), enforcing + "\nclosng: {}\n");
    await(() -> log().contains("keeping the configuration"));
    assertThat(pollerCheck()).contains("warn: it runs in observe mode", "unknown key closng");

    cluster.configureManagement(
        "mode: enforce\nlsf: {timeout: 45s}\nlimits: {symbol_error: {fail: 500}}");
    await(() -> cluster.closedHosts().contains("n02"));
    assertThat(pollerCheck())
        .contains("warn: it runs in enforce mode", "still uses the old lsf.timeout");
    assertThat(doctor(cluster.host("n01").configFile(), "execution", "gate"))
        .contains("warn: this host refuses no job");
    assertThat(log()).containsOnlyOnce("unknown key closng");

    poller.destroy();
    await(() -> !poller.isAlive());
    assertThat(pollerCheck()).contains("warn: it stopped");
    cluster.poll();
    assertThat(pollerCheck()).contains("ok: no service is running; poll --once");
  }

  private boolean hangUp() {
    Ran.run(List.of("sh", "-c", "kill -HUP " + poller.pid()), Map.of()).ok();
    return true;
  }

  private List<String> closable() throws IOException {
    Spool spool = new Spool(cluster.spoolDir(), SiteKey.read(cluster.keyFile()));
    return spool.readNotice().map(Notice::closable).orElse(List.of("no notice"));
  }

  private String pollerCheck() {
    return doctor(cluster.configFile(), "management", "poller");
  }

  private static String doctor(Path config, String role, String name) {
    String program = SimCluster.BUILT.resolve("bin/bhealth").toString();
    Ran doctor =
        Ran.run(
            List.of(program, "--config", config.toString(), "doctor", "--json", "--role", role),
            Map.of());
    for (JsonNode check : doctor.json().get("checks")) {
      if (check.get("check").asText().equals(name)) {
        return check.get("status").asText() + ": " + check.get("message").asText();
      }
    }
    throw new AssertionError(doctor.toString());
  }

  private String get(String path) throws Exception {
    Matcher address = Pattern.compile("serving (http://[^/]+)").matcher(log());
    assertThat(address.find()).isTrue();
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(address.group(1) + path)).timeout(Wait.PATIENCE).build();
    return HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString()).body();
  }

  private String log() throws IOException {
    return Files.readString(folder.resolve("poller.log"));
  }

  private void await(Callable<Boolean> condition) throws Exception {
    Wait.until(condition, this::log);
  }
}
