package io.bhealth.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.bhealth.config.ConfigFile;
import io.bhealth.config.Endpoint;
import io.bhealth.poller.SweepExaminer;
import io.bhealth.testing.ScriptedFabric;
import io.bhealth.testing.ScriptedHost;
import io.bhealth.web.Pages;
import io.bhealth.web.WebServer;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/** A stored cluster on a scripted fabric, with its pages. Host nN hangs on leaf (N + 3) / 4. */
final class SweptCluster implements AutoCloseable {
  final StoredCluster stored;
  final ScriptedFabric fabric;
  final List<String> hosts;
  private final Path file;
  private WebServer server;

  SweptCluster(Path dir, ScriptedFabric fabric, int hosts) throws Exception {
    this.stored = new StoredCluster(dir);
    this.fabric = fabric;
    this.hosts = IntStream.rangeClosed(1, hosts).mapToObj(n -> "n" + n).toList();
    this.file = dir.resolve("bhealth.yaml");
  }

  /** Call before the first page is asked for. */
  void inventory(String csv) throws IOException {
    Files.writeString(file.resolveSibling("racks.csv"), csv);
    Files.writeString(file, "inventory_file: racks.csv\n", StandardOpenOption.APPEND);
  }

  void sweepAfter(int minutes, String... silent) {
    stored.pass(minutes);
    stored.each(hosts, ScriptedHost::sample);
    stored.lsfLists("ok");
    ScriptedFabric.store(
        stored.store, fabric.read(stored.clock.instant(), silent), fabric.forwarding(), null, null);
    new SweepExaminer(stored.config, stored.store).examineNew();
    stored.judgeJobs();
  }

  /** What a command prints, on one line. */
  String words(String... arguments) {
    return stored.text(arguments).replaceAll("\\s+", " ");
  }

  String url(String path) throws Exception {
    if (server == null) {
      server =
          WebServer.start(
              new Endpoint("127.0.0.1", 0),
              null,
              () -> new byte[0],
              new Pages(ConfigFile.read(file), stored.store, stored.clock));
    }
    return "http://127.0.0.1:" + server.port() + path;
  }

  HttpResponse<String> get(String path) throws Exception {
    return HttpClient.newHttpClient()
        .send(
            HttpRequest.newBuilder(URI.create(url(path))).timeout(Duration.ofMinutes(1)).build(),
            HttpResponse.BodyHandlers.ofString());
  }

  String page(String path) throws Exception {
    HttpResponse<String> answer = get(path);
    assertThat(answer.statusCode()).as(path).isEqualTo(200);
    return answer.body();
  }

  JsonNode api(String path) throws Exception {
    return new ObjectMapper().readTree(page("/api/v1" + path));
  }

  @Override
  public void close() {
    if (server != null) {
      server.close();
    }
    stored.close();
  }
}
