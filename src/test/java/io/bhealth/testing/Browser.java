package io.bhealth.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;

/** Headless Chromium, driven through the few WebDriver calls that the tests need. */
public final class Browser implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(90);
  private static final Pattern STARTED = Pattern.compile("started successfully on port (\\d+)\\.");
  private static final ObjectMapper JSON = new ObjectMapper();

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Process driver;
  private final String session;

  /** Keeps its profile and the driver's log in a folder. */
  public Browser(Path folder) throws IOException {
    Path chromium = Requires.program("chromium");
    Path log = Files.createDirectories(folder).resolve("chromedriver.log");
    driver =
        new ProcessBuilder(Requires.program("chromedriver").toString(), "--port=0")
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      String sessions = "http://127.0.0.1:" + awaitIn(log, STARTED) + "/session";
      Map<String, Object> wanted =
          Map.of(
              "goog:chromeOptions", Map.of("binary", chromium.toString(), "args", flags(folder)),
              "goog:loggingPrefs", Map.of("browser", "ALL"));
      session =
          sessions
              + "/"
              + call("POST", sessions, Map.of("capabilities", Map.of("alwaysMatch", wanted)))
                  .get("sessionId")
                  .asText();
    } catch (RuntimeException | AssertionError e) {
      stopDriver();
      throw e;
    }
  }

  /** Waits for a program's log to match, and gives the first group. */
  public static String awaitIn(Path log, Pattern pattern) {
    await(() -> pattern.matcher(read(log)).find(), pattern + " in " + log);
    return pattern.matcher(read(log)).results().findFirst().orElseThrow().group(1);
  }

  public void open(String url) {
    post("/url", Map.of("url", url));
  }

  /** Clicks a link as a person would, and waits for the page that it leads to. */
  public void follow(String selector) {
    String target = run("return document.querySelector(arguments[0]).href", selector).asText();
    String element =
        post("/element", Map.of("using", "css selector", "value", selector))
            .elements()
            .next()
            .asText();
    post("/element/" + element + "/click", Map.of());
    await(
        () ->
            run(
                    "return location.href === arguments[0] && document.readyState === 'complete'",
                    target)
                .asBoolean(),
        target);
  }

  /** The text of every element that a selector matches, folded away or not. */
  public List<String> texts(String selector) {
    List<String> texts = new ArrayList<>();
    run(
            "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent.replace(/\\s+/g, ' ').trim())",
            selector)
        .forEach(text -> texts.add(text.asText()));
    return texts;
  }

  public JsonNode run(String script, Object... arguments) {
    return post("/execute/sync", Map.of("script", script, "args", List.of(arguments)));
  }

  /** As when the desktop changes its theme under an open page, which then gets two frames. */
  public void turnDark() {
    turn("dark");
  }

  public void turn(String theme) {
    Map<String, String> scheme = Map.of("name", "prefers-color-scheme", "value", theme);
    emulate("setEmulatedMedia", Map.of("features", List.of(scheme)));
  }

  public void resize(int width, int height) {
    emulate(
        "setDeviceMetricsOverride",
        Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
  }

  public void screenshot(Path file) throws IOException {
    Files.createDirectories(file.getParent());
    Files.write(
        file,
        Base64.getDecoder()
            .decode(
                post(
                        "/goog/cdp/execute",
                        Map.of(
                            "cmd",
                            "Page.captureScreenshot",
                            "params",
                            Map.of("captureBeyondViewport", true)))
                    .get("data")
                    .asText()));
  }

  private void emulate(String what, Map<String, Object> parameters) {
    post("/goog/cdp/execute", Map.of("cmd", "Emulation." + what, "params", parameters));
    run("return new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))");
  }

  /** How many pixels of a canvas have the colour of a CSS variable, such as {@code --bad}. */
  public int pixels(int canvas, String variable) {
    return run(
            """
            const canvas = document.querySelectorAll('canvas')[arguments[0]];
            const wanted = parseInt(getComputedStyle(canvas).getPropertyValue(arguments[1]).trim().slice(1), 16);
            const data = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data;
            let count = 0;
            for (let i = 0; i < data.length; i += 4) {
              if (data[i + 3] === 255 && (data[i] << 16 | data[i + 1] << 8 | data[i + 2]) === wanted) count++;
            }
            return count;
            """,
            canvas,
            variable)
        .asInt();
  }

  /** What the console has shown since the last call: script errors, failed and blocked requests. */
  public List<String> console() {
    return post("/se/log", Map.of("type", "browser")).findValuesAsText("message");
  }

  @Override
  public void close() {
    try {
      call("DELETE", session, Map.of());
    } finally {
      stopDriver();
    }
  }

  private void stopDriver() {
    driver.descendants().forEach(ProcessHandle::destroyForcibly);
    driver.destroyForcibly().onExit().join();
  }

  private static List<String> flags(Path folder) {
    List<String> flags =
        new ArrayList<>(
            List.of(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--disable-dev-shm-usage",
                "--window-size=1280,900",
                "--user-data-dir=" + folder.resolve("profile")));
    if ("root".equals(System.getProperty("user.name"))) {
      // Chromium does not start as root with its sandbox.
      flags.add("--no-sandbox");
    }
    return flags;
  }

  private JsonNode post(String path, Object body) {
    return call("POST", session + path, body);
  }

  private JsonNode call(String method, String url, Object body) {
    try {
      HttpRequest request =
          HttpRequest.newBuilder(URI.create(url))
              .timeout(PATIENCE)
              .method(method, HttpRequest.BodyPublishers.ofString(JSON.writeValueAsString(body)))
              .build();
      HttpResponse<String> response =
          http.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
      if (response.statusCode() != 200) {
        throw new AssertionError(url + ": " + response.body());
      }
      return JSON.readTree(response.body()).get("value");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void await(BooleanSupplier condition, String what) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - deadline > 0) {
        throw new AssertionError("gave up waiting for " + what);
      }
      java.util.concurrent.locks.LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
    }
  }

  private static String read(Path log) {
    try {
      return Files.readString(log);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
