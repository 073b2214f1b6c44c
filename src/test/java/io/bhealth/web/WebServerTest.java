package io.bhealth.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bhealth.config.Config;
import io.bhealth.config.ConfigException;
import io.bhealth.config.ConfigFile;
import io.bhealth.config.Endpoint;
import io.bhealth.store.Store;
import io.bhealth.testing.TestStore;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Clock;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WebServerTest {
  private static final Endpoint FREE_PORT = new Endpoint("127.0.0.1", 0);
  private static final String TOKEN = "0123456789abcdef";

  @TempDir Path folder;

  @Test
  void withNoTokenItAnswersOnlyToALoopbackName() throws IOException {
    try (WebServer server = start(null)) {
      assertThat(get(server, "/metrics", "Host: localhost:9732"))
          .contains(" 200 ", "version=0.0.4", "answer 42");
      assertThat(get(server, "/metrics", "Host: example.invalid"))
          .contains(" 403 ")
          .doesNotContain("answer");
    }
  }

  @Test
  void aWrongOrMissingTokenGetsNothing() throws IOException {
    String basic = Base64.getEncoder().encodeToString(("me:" + TOKEN).getBytes(UTF_8));
    try (WebServer server = start(token("\uFEFF" + TOKEN + "\r\n\r\n", "rw-------"))) {
      for (String right : List.of("Bearer " + TOKEN, "bearer " + TOKEN, "Basic " + basic)) {
        assertThat(get(server, "/metrics", "Authorization: " + right)).contains("answer 42");
      }
      for (String wrong :
          List.of("", "Bearer", "Bearer 0123", "Bearer " + TOKEN + "0", "Basic !")) {
        assertThat(get(server, "/metrics", "Authorization: " + wrong))
            .contains(" 401 ")
            .endsWith("\r\n\r\n");
      }
      assertThat(get(server, "/metrics", "Accept: */*")).contains(" 401 ").endsWith("\r\n\r\n");
      for (String path :
          List.of(
              "/other",
              "/",
              "/jobs",
              "/jobs/1",
              "/hosts",
              "/hosts/n1",
              "/fabric",
              "/search?q=1",
              "/assets/style.css",
              "/api/v1/overview",
              "/api/v1/jobs/1",
              "/api/v1/hosts?page=0")) {
        for (String header : List.of("Accept: */*", "Authorization: Bearer wrong")) {
          assertThat(get(server, path, header)).contains(" 401 ").endsWith("\r\n\r\n");
        }
      }
    }
  }

  @Test
  void aTokenFileThatWillNotDoOpensNoPort() {
    assertThatThrownBy(() -> start(token("\n", "rw-------"))).hasMessageContaining("16 to 1024");
    assertThatThrownBy(() -> start(token(TOKEN, "rw-r--r--")))
        .hasMessageContaining("world-readable");
    assertThatThrownBy(() -> start(folder.resolve("none"))).isInstanceOf(NoSuchFileException.class);
  }

  @Test
  void anAddressBeyondLoopbackIsAMistakeWithoutAToken() throws IOException {
    Path file = Files.writeString(folder.resolve("bhealth.yaml"), "web: {listen: '0.0.0.0:9732'}");

    assertThatThrownBy(() -> ConfigFile.read(file))
        .isInstanceOfSatisfying(
            ConfigException.class,
            e -> assertThat(e.mistakes()).singleElement().asString().contains("web.token_file"));
  }

  @Test
  void aSlowPageHoldsUpNoOther() throws Exception {
    CountDownLatch reading = new CountDownLatch(1);
    CompletableFuture<Boolean> released = new CompletableFuture<>();
    try (Store store = Store.openAndMigrate(TestStore.in(folder))) {
      Pages pages = new Pages(defaults(), store, Clock.systemUTC());
      CompletableFuture<Boolean> slow =
          CompletableFuture.supplyAsync(
              () ->
                  pages.read(
                      tables -> {
                        tables.hosts().names();
                        reading.countDown();
                        return released.completeOnTimeout(false, 1, TimeUnit.MINUTES).join();
                      }));
      assertThat(reading.await(1, TimeUnit.MINUTES)).isTrue();

      List<String> hosts = pages.read(tables -> tables.hosts().names());
      released.complete(true);

      assertThat(hosts).isEmpty();
      assertThat(slow.join()).as("the other page came first").isTrue();
    }
  }

  private WebServer start(Path tokenFile) throws IOException {
    return WebServer.start(
        FREE_PORT,
        tokenFile,
        () -> "answer 42\n".getBytes(UTF_8),
        new Pages(defaults(), null, Clock.systemUTC()));
  }

  private Path token(String text, String mode) throws IOException {
    Path file = Files.writeString(folder.resolve("token"), text);
    return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString(mode));
  }

  private static String get(WebServer server, String path, String header) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
      socket.setSoTimeout(60_000);
      String request = "GET " + path + " HTTP/1.0\r\n" + header + "\r\n\r\n";
      socket.getOutputStream().write(request.getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }

  private Config defaults() throws IOException {
    try {
      return ConfigFile.read(Files.writeString(folder.resolve("defaults.yaml"), "mode: enforce"));
    } catch (ConfigException e) {
      throw new AssertionError(e);
    }
  }
}
