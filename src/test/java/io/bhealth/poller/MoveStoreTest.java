package io.bhealth.poller;

import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.cli.Main;
import io.bhealth.lsf.Dialect;
import io.bhealth.model.JobId;
import io.bhealth.model.Sample;
import io.bhealth.store.Lease;
import io.bhealth.store.Store;
import io.bhealth.testing.Integration;
import io.bhealth.testing.Jdbc;
import io.bhealth.testing.Postgres;
import io.bhealth.testing.ScriptedFabric;
import io.bhealth.testing.ScriptedHost;
import io.bhealth.testing.Wait;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code move-store} and {@code backup}. */
@Integration
class MoveStoreTest {
  private record Output(int exit, String out, String err) {}

  private static final List<String> QUERIES =
      List.of(
          "hosts",
          "host n1",
          "host n2",
          "host n4",
          "jobs --since 2026-01-01",
          "jobs --since 2026-01-01 --host n2 --verdict errors",
          "jobs --since 2026-01-01 --user user1",
          "job 2",
          "job 40",
          "job 41",
          "actions --since 2026-01-01",
          "exempt --list",
          "suspects --since 2026-01-01",
          "replay --since 2026-01-01",
          "congestion --since 2026-01-01",
          "sweep list",
          "sweep show",
          "sweep diff");

  @TempDir Path dir;
  private PollerRig rig;
  private String url;

  @BeforeEach
  void open() throws Exception {
    url = Postgres.shared().emptyStore();
    Files.writeString(dir.resolve("moved.yaml"), "store: " + url + "\n");
    rig = new PollerRig(dir, Dialect.IBM, 4, "");
  }

  @AfterEach
  void close() {
    if (rig != null) {
      rig.close();
    }
  }

  @Test
  void everyQueryAnswersAsBeforeAndThePollerCarriesOn() throws Exception {
    playAWeek();

    assertThat(move().out()).startsWith("Moved ");

    assertThatEveryQueryAgreesWith("moved.yaml");
    assertThat(bhealth("moved.yaml", "suspects --since 2026-01-01").out()).contains("n1", "n2");
    assertThat(rows(url)).isEqualTo(rows("jdbc:sqlite:" + rig.config.store()));
    try (Store moved = Store.open(url)) {
      long key = moved.write(tables -> tables.jobs().add(new JobId(99, 0), rig.clock.instant()));
      assertThat(key).isEqualTo(rows(url).get("job").size());
    }
  }

  @Test
  void aBackupUnderLoadAnswersEveryQueryAsTheStoreDidAtThatMoment() throws Exception {
    playAWeek();
    Files.writeString(dir.resolve("copy.yaml"), "store: copy.db\n");
    Files.writeString(dir.resolve("busy.yaml"), "store: busy.db\n");
    bhealth("bhealth.yaml", "backup " + dir.resolve("busy.db"));
    List<Sample> load = new CopyOnWriteArrayList<>();
    AtomicBoolean done = new AtomicBoolean();
    try (Store busy = Store.openAndMigrate(dir.resolve("busy.db").toString())) {
      CompletableFuture<Void> filing =
          CompletableFuture.runAsync(
              () -> {
                for (long job = 100; !done.get(); job++) {
                  for (Sample record :
                      List.of(
                          rig.host("n4").start(job),
                          rig.host("n4").raise("symbol_error", 1).end(job))) {
                    load.add(record);
                    file(busy, record);
                  }
                }
              });
      Wait.until("the load", () -> load.size() > 2 || filing.isDone());
      assertThat(bhealth("busy.yaml", "backup " + dir.resolve("copy.db")).exit()).isZero();
      done.set(true);
      filing.get();
    }

    try (Store copy = Store.open(dir.resolve("copy.db").toString())) {
      long reached =
          copy.read(tables -> tables.hosts().find("n4").orElseThrow().newest().sequence());
      assertThat(reached).isGreaterThan(load.get(0).sequence());
      load.stream()
          .filter(record -> record.sequence() <= reached)
          .forEach(record -> file(rig.store, record));
    }
    assertThatEveryQueryAgreesWith("copy.yaml");
  }

  private void file(Store store, Sample record) {
    store.update(
        tables -> new SampleFiler(rig.config.links()).file(tables, record, rig.clock.instant()));
  }

  private void assertThatEveryQueryAgreesWith(String config) {
    for (String query : QUERIES) {
      for (String form : List.of(query, query + " --json")) {
        Output original = bhealth("bhealth.yaml", form);
        assertThat(original.exit()).as(form + ": " + original.err()).isZero();
        assertThat(bhealth(config, form)).as(form).isEqualTo(original);
      }
    }
  }

  @Test
  void refusesARunningPollerAndATargetInUse() throws Exception {
    rig.store.update(tables -> tables.addUnheardHost("n1"));
    Lease leader = Lease.toLead(url).orElseThrow();
    try (leader) {
      assertThat(move().err()).contains("a poller is running on jdbc:");
    }
    PollerLock poller = PollerLock.acquire(rig.config.store()).orElseThrow();
    try (poller) {
      assertThat(move().err()).contains("a poller is running on " + rig.config.store());
    }
    assertThat(move().exit()).isZero();
    assertThat(move().err()).contains("is not empty");
    assertThat(rows(url).get("host")).hasSize(1);
  }

  @Test
  void oneBadRowMovesNothing() throws Exception {
    rig.store.update(tables -> tables.addUnheardHost("n1"));
    try (Connection file = DriverManager.getConnection("jdbc:sqlite:" + rig.config.store());
        Statement statement = file.createStatement()) {
      statement.execute("INSERT INTO rejection VALUES ('no time', 'file', 'reason')");
    }
    assertThat(move().err()).contains("rejection", "nothing was moved");
    assertThat(rows(url).values()).isNotEmpty().allMatch(List::isEmpty);
  }

  private void playAWeek() {
    List<Sample> records = new ArrayList<>();
    long id = 0;
    for (int day = 0; day < 8; day++) {
      for (int number = 1; number <= 4; number++) {
        JobId job = new JobId(++id, 0);
        ScriptedHost host = rig.host("n" + number);
        rig.lsf.run(job, "user" + day % 2, "normal", "solve", List.of("n" + number));
        records.add(host.start(job));
        rig.pass(60);
        host.raise("symbol_error", number == 2 ? 15 : 0);
        records.add(host.end(job));
        rig.lsf.finish(job, number == 1 ? 139 : 0);
      }
      rig.pass(20 * 60);
    }
    ScriptedFabric fabric = new ScriptedFabric(4);
    rig.sweep(fabric);
    rig.poll(records.toArray(Sample[]::new));
    records.clear();
    rig.lsf.run(new JobId(40, 0), "user1", "normal", "wide", List.of("n1", "n2"));
    records.addAll(List.of(rig.host("n1").start(40), rig.host("n2").start(40)));
    records.add(rig.host("n3").start(new JobId(41, 1)));
    rig.pass(15);
    rig.host("n1").raise("symbol_error", 500);
    rig.host("n1").raise("port_rcv_errors", 500);
    rig.host("n2").link(ScriptedHost.HALF);
    records.addAll(List.of(rig.host("n1").end(40), rig.host("n2").sample()));
    records.add(rig.host("n3").end(new JobId(41, 1)));
    rig.sweep(fabric.set("leaf1", 8, "symbol_error", 900).set("leaf1", 1, "symbol_error", 15));
    rig.poll(records.toArray(Sample[]::new));
    assertThat(rig.actions()).hasSize(2);
    assertThat(bhealth("bhealth.yaml", "exempt n4 --for 8h --reason Übung").exit()).isZero();
  }

  private Output move() {
    return bhealth("moved.yaml", "move-store " + rig.config.store());
  }

  private Output bhealth(String config, String arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    String[] all = ("--config " + dir.resolve(config) + " " + arguments).split(" ");
    int exit = Main.run(all, new PrintWriter(out), new PrintWriter(err), rig.clock);
    return new Output(exit, out.toString(), err.toString());
  }

  /** Every row of every table, sorted. */
  private static Map<String, List<String>> rows(String url) {
    Map<String, List<String>> rows = new TreeMap<>();
    String tables =
        url.startsWith("jdbc:sqlite:")
            ? "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
            : "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()";
    for (String table : Jdbc.column(url, tables)) {
      rows.put(
          table,
          Jdbc.run(url, "SELECT * FROM " + table).stream()
              .map(Arrays::deepToString)
              .sorted()
              .toList());
    }
    rows.remove("flyway_schema_history");
    return rows;
  }
}
