package io.bhealth.faults;

import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_DELETE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_MODIFY;

import io.bhealth.testing.Wait;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/**
 * Times a kill by the files that its victim changes. Most of a JVM's short life is its start, where
 * a kill at a random time would prove nothing.
 */
final class Tripwire implements AutoCloseable {
  private final WatchService watch = FileSystems.getDefault().newWatchService();

  Tripwire(Path... directories) throws IOException {
    for (Path directory : directories) {
      directory.register(watch, ENTRY_CREATE, ENTRY_MODIFY, ENTRY_DELETE);
    }
  }

  /** Returns true at the first change to a file whose name trips it, or false once work is over. */
  boolean await(Predicate<String> trips, BooleanSupplier working) throws InterruptedException {
    Instant limit = Instant.now().plus(Wait.PATIENCE);
    while (working.getAsBoolean() && Instant.now().isBefore(limit)) {
      WatchKey key = watch.poll(20, TimeUnit.MILLISECONDS);
      if (key != null) {
        for (WatchEvent<?> event : key.pollEvents()) {
          for (int repeat = 0; repeat < event.count(); repeat++) {
            if (trips.test(String.valueOf(event.context()))) {
              return true;
            }
          }
        }
        key.reset();
      }
    }
    return false;
  }

  /** Trips at the nth change to a file of those names. */
  static Predicate<String> nth(int n, Predicate<String> names) {
    AtomicInteger seen = new AtomicInteger();
    return name -> names.test(name) && seen.incrementAndGet() >= n;
  }

  @Override
  public void close() throws IOException {
    watch.close();
  }
}
