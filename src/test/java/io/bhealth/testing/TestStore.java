package io.bhealth.testing;

import io.bhealth.store.Store;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Where a test keeps its store: in SQLite, or in PostgreSQL if its class is extended with {@link
 * OnPostgres} or {@code BHEALTH_TEST_STORE} is {@code postgresql}.
 */
public final class TestStore {
  private static final Map<Path, String> DATABASES = new ConcurrentHashMap<>();
  private static final AtomicInteger CLASSES_ON_POSTGRES = new AtomicInteger();

  private static byte[] emptyFile;

  private TestStore() {}

  /** The same directory always gives the same store. */
  public static String in(Path directory) {
    return CLASSES_ON_POSTGRES.get() > 0 || "postgresql".equals(System.getenv("BHEALTH_TEST_STORE"))
        ? DATABASES.computeIfAbsent(directory, unused -> Postgres.shared().emptyStore())
        : copyOfEmptyFile(directory.resolve("store.db"));
  }

  /** Migrating takes longer than most tests do. */
  public static synchronized String copyOfEmptyFile(Path file) {
    try {
      if (Files.notExists(file) && emptyFile == null) {
        Store.openAndMigrate(file.toString()).close();
        emptyFile = Files.readAllBytes(file);
      } else if (Files.notExists(file)) {
        Files.write(file, emptyFile);
      }
      return file.toString();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Runs a class's tests, and those nested in it, on PostgreSQL. */
  public static final class OnPostgres implements BeforeAllCallback, AfterAllCallback {
    @Override
    public void beforeAll(ExtensionContext context) {
      CLASSES_ON_POSTGRES.incrementAndGet();
    }

    @Override
    public void afterAll(ExtensionContext context) {
      CLASSES_ON_POSTGRES.decrementAndGet();
    }
  }
}
