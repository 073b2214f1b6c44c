package io.bhealth.testing;

import io.bhealth.exec.Outcome;
import io.bhealth.exec.ProcessRunner;
import io.bhealth.store.Store;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A throwaway PostgreSQL server in a temporary directory, on a free loopback port. Its collation is
 * a linguistic one, as at most sites.
 */
public final class Postgres implements AutoCloseable {
  /** The role {@code guarded} needs this password; {@code bhealth} needs none. */
  public static final String PASSWORD = "s3cret-word";

  private static Postgres shared;

  private final Path programs = programs();
  private final AtomicInteger databases = new AtomicInteger();
  private final Path directory;
  private final int port;
  private boolean hasTemplate;

  public Postgres() {
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
      directory = Files.createTempDirectory("bhealth-postgres");
      if (isRoot()) {
        Files.setOwner(
            directory,
            directory
                .getFileSystem()
                .getUserPrincipalLookupService()
                .lookupPrincipalByName("nobody"));
      }
      run(
          "initdb",
          "-U",
          "admin",
          "-A",
          "trust",
          "-E",
          "UTF8",
          "--no-sync",
          "--locale=C",
          "--locale-provider=icu",
          "--icu-locale=en-US");
      Files.writeString(
          directory.resolve("data/postgresql.auto.conf"),
          "port = %d\nlisten_addresses = '127.0.0.1'\nunix_socket_directories = ''\nfsync = off\nshared_buffers = 32MB\n"
              .formatted(port));
      Files.writeString(
          directory.resolve("data/pg_hba.conf"),
          "host all guarded 127.0.0.1/32 scram-sha-256\nhost all all 127.0.0.1/32 trust\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    start();
    administer("CREATE ROLE bhealth LOGIN");
    administer("CREATE ROLE guarded LOGIN PASSWORD '" + PASSWORD + "' IN ROLE bhealth");
  }

  /** One for all the tests of this JVM that do not stop it. */
  public static synchronized Postgres shared() {
    if (shared == null) {
      shared = new Postgres();
      Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
    }
    return shared;
  }

  /** The URL of a new database with nothing in it. */
  public String emptyDatabase() {
    return database("");
  }

  /** The URL of a new store, which is copied since migrating takes longer. */
  public synchronized String emptyStore() {
    if (!hasTemplate) {
      administer("CREATE DATABASE migrated OWNER bhealth");
      Store.openAndMigrate(url("migrated", "bhealth")).close();
      hasTemplate = true;
    }
    return database("TEMPLATE migrated");
  }

  public String database(String options) {
    String name = "store" + databases.incrementAndGet();
    administer("CREATE DATABASE " + name + " OWNER bhealth " + options);
    return url(name, "bhealth");
  }

  /** Ends every session on a database, as an administrator or a broken network might. */
  public void endSessions(String url) {
    administer(
        "SELECT pg_terminate_backend(pid, 30000) FROM pg_stat_activity WHERE datname = '"
            + url.replaceAll(".*/|\\?.*", "")
            + "'");
  }

  public void start() {
    run("pg_ctl", "start", "-w", "-l", directory.resolve("log").toString());
  }

  public void stop() {
    run("pg_ctl", "stop", "-w", "-m", "fast");
  }

  @Override
  public void close() {
    if (Files.exists(directory.resolve("data/postmaster.pid"))) {
      run("pg_ctl", "stop", "-w", "-m", "immediate");
    }
    try (Stream<Path> files = Files.walk(directory)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String url(String database, String user) {
    return "jdbc:postgresql://127.0.0.1:" + port + "/" + database + "?user=" + user;
  }

  private void administer(String sql) {
    try (Connection connection = DriverManager.getConnection(url("postgres", "admin"));
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private void run(String program, String... arguments) {
    List<String> command = new ArrayList<>(List.of("env", "-C", directory.toString()));
    if (isRoot()) {
      command.addAll(List.of("setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"));
    }
    command.addAll(
        List.of(programs.resolve(program).toString(), "-D", directory.resolve("data").toString()));
    command.addAll(List.of(arguments));
    Outcome outcome =
        new ProcessRunner()
            .run(
                io.bhealth.exec.Command.of(command, Duration.ofMinutes(2))
                    .withEnvironment(Map.of("PATH", "/usr/bin:/bin")));
    if (!outcome.succeeded()) {
      throw new IllegalStateException(program + ": " + outcome);
    }
  }

  private static boolean isRoot() {
    return "root".equals(System.getProperty("user.name"));
  }

  /** Debian keeps the server's programs off PATH. */
  private static Path programs() {
    return IntStream.iterate(30, version -> version >= 15, version -> version - 1)
        .mapToObj(version -> Path.of("/usr/lib/postgresql/" + version + "/bin/initdb"))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseGet(() -> Requires.program("initdb"))
        .getParent();
  }
}
