package io.bhealth.hook;

import io.bhealth.exec.Workers;
import io.bhealth.model.Limits;
import io.bhealth.model.Words;
import io.bhealth.model.json.Json;
import io.bhealth.spool.Hmac;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Started by {@code libexec/bhealth-hook} with {@code pre}, {@code post} or {@code sample}, and a
 * file.
 */
public final class HookMain {
  /** Done, and there is time for the launcher to make the class-data archive that was lacking. */
  private static final int WANTS_ARCHIVE = 10;

  private static final Duration DEFAULT_DEADLINE = Duration.ofSeconds(5);
  private static final Duration TIME_FOR_ARCHIVE = Duration.ofMillis(2500);

  private HookMain() {}

  public static void main(String[] arguments) {
    Watchdog watchdog = watchdog();
    watchdog.start();
    int status = Hook.FAILED;
    try {
      status = run(arguments[0], Path.of(arguments[1]), System.getenv(), watchdog);
      boolean hasTime =
          arguments[0].equals("sample") || watchdog.left().compareTo(TIME_FOR_ARCHIVE) > 0;
      if (status == Hook.DONE && hasTime && !usesArchive()) {
        status = WANTS_ARCHIVE;
      }
    } catch (RuntimeException | Error e) {
      log("failed unexpectedly: " + e);
    } finally {
      // Exit would wait for threads that are stuck in the kernel.
      Runtime.getRuntime().halt(status);
    }
  }

  static Watchdog watchdog() {
    return new Watchdog(Hook.ownShare(DEFAULT_DEADLINE), HookMain::giveUp);
  }

  static int run(String stage, Path config, Map<String, String> variables, Watchdog watchdog) {
    Thread loader = new Thread(HookMain::loadAhead, "load-ahead");
    loader.setDaemon(true);
    loader.start();
    return new Hook(new HookEnvironment(variables), watchdog, System.out::println, HookMain::log)
        .run(stage, config);
  }

  /**
   * Starts up the catalogue, and the JSON and signing code, on another core, while this one reads
   * the configuration.
   */
  private static void loadAhead() {
    var unused = Limits.defaults();
    Json.read(Json.write(Map.of("numbers", List.of(1, 1L, 1.5))));
    new Hmac(new byte[0]).of(new byte[0], new byte[0]);
  }

  /** The JVM turns sharing off when the archive that it is given does not fit. */
  private static boolean usesArchive() {
    return Boolean.getBoolean("bhealth.archive")
        && System.getProperty("java.vm.info", "").contains("sharing");
  }

  private static void giveUp() {
    // The caller may have stopped reading, and must not keep the process alive by that.
    var unused =
        CompletableFuture.runAsync(() -> log("gave up at host.deadline"), Workers::start)
            .completeOnTimeout(null, 100, TimeUnit.MILLISECONDS)
            .join();
    Runtime.getRuntime().halt(Hook.FAILED);
  }

  static void log(String message) {
    System.err.println("bhealth: " + Words.printable(message));
  }
}
