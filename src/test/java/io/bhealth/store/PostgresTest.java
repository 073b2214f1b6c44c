package io.bhealth.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bhealth.exec.Command;
import io.bhealth.exec.Outcome;
import io.bhealth.exec.Runner;
import io.bhealth.poller.FencedRunner;
import io.bhealth.testing.Integration;
import io.bhealth.testing.Jdbc;
import io.bhealth.testing.Postgres;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What SQLite gives for nothing and PostgreSQL has to be asked for. */
@Integration
class PostgresTest {
  private final Postgres server = Postgres.shared();

  @Test
  void aDeposedLeaderNeitherWritesNorRunsACommandThoughTheServerIsUp() {
    String url = server.emptyStore();
    List<Command> ran = new ArrayList<>();
    Command badmin = Command.of(List.of("badmin"), Duration.ofSeconds(1));
    try (Store deposed = Store.openAndMigrate(Lease.toLead(url).orElseThrow())) {
      Runner runner =
          new FencedRunner(
              deposed,
              command -> {
                ran.add(command);
                return new Outcome.Exited(0, "", "");
              });
      assertThat(Lease.toLead(url)).isEmpty();
      assertThat(runner.run(badmin).succeeded()).isTrue();

      assertThatThrownBy(
              () ->
                  deposed.update(
                      tables -> {
                        tables.facts().put(Facts.Fact.CLUSTER, "in flight");
                        server.endSessions(url);
                      }))
          .isInstanceOf(StoreException.class);

      // Nobody else has the lock yet, and still it is not taken again.
      assertThat(runner.run(badmin).describe()).contains("not run: no longer leading");
      assertThatThrownBy(() -> deposed.update(tables -> tables.facts().put(Facts.Fact.CLUSTER, "")))
          .hasMessageContaining("no longer leading");
      assertThat(ran).hasSize(1);
      try (Store next = Store.openAndMigrate(Lease.toLead(url).orElseThrow())) {
        assertThat(cluster(next)).isEmpty();
      }
    }
  }

  @Test
  void aFailedStatementCostsItsTransactionButNotTheLead() {
    try (Store store = Store.openAndMigrate(Lease.toLead(server.emptyStore()).orElseThrow())) {
      assertThatThrownBy(
              () ->
                  store.transaction(
                      Database.Access.WRITE,
                      sql -> {
                        sql.execute("INSERT INTO fact VALUES ('cluster', 'lost')");
                        try {
                          return sql.update("DELETE FROM nowhere");
                        } finally {
                          store.confirmLead();
                        }
                      }))
          .hasMessageContaining("nowhere");
      store.confirmLead();
      assertThat(cluster(store)).isEmpty();
    }
  }

  @Test
  void writersTakeTurns() {
    String url = server.emptyStore();
    Runnable countTo25 =
        () -> {
          try (Store store = Store.open(url)) {
            for (int i = 0; i < 25; i++) {
              store.update(
                  tables -> {
                    String tally = tables.facts().find(Facts.Fact.CLUSTER).orElse("");
                    tables.facts().put(Facts.Fact.CLUSTER, tally + "x");
                  });
            }
          }
        };
    Stream.generate(() -> CompletableFuture.runAsync(countTo25, work -> new Thread(work).start()))
        .limit(3)
        .toList()
        .forEach(CompletableFuture::join);
    try (Store store = Store.open(url)) {
      assertThat(cluster(store).orElseThrow()).hasSize(75);
    }
  }

  @Test
  void aReaderSeesOneStateAndOutlivesItsSession() {
    String url = server.emptyStore();
    try (Store reader = Store.open(url);
        Store writer = Store.open(url)) {
      Optional<String> seen =
          reader.read(
              tables -> {
                assertThat(tables.hosts().all()).isEmpty();
                writer.update(other -> other.facts().put(Facts.Fact.CLUSTER, "a\0b"));
                return tables.facts().find(Facts.Fact.CLUSTER);
              });
      assertThat(seen).isEmpty();
      server.endSessions(url);
      assertThat(cluster(reader)).contains("a\uFFFDb");
    }
  }

  @Test
  void makesItsTablesAndSortsByBytesWhateverTheLocale() {
    String url = server.emptyDatabase();
    assertThatThrownBy(() -> Store.open(url)).hasMessageContaining("there is no store at");
    List<String> names = List.of("N2", "n-3", "n1", "n_0");
    try (Store store = Store.openOrCreate(url)) {
      store.update(tables -> names.forEach(tables::addUnheardHost));
      assertThat(store.read(tables -> tables.hosts().all()).stream().map(HostRow::name))
          .isEqualTo(names);
    }
  }

  @Test
  void storesInTwoSchemasHaveALeaderEach() {
    String url = server.emptyDatabase();
    String east = url + "&currentSchema=east";
    assertThatThrownBy(() -> Lease.toLead(east)).hasMessageContaining("schema does not exist");
    Jdbc.run(url, "CREATE SCHEMA east");
    try (Store one = Store.openAndMigrate(Lease.toLead(url).orElseThrow());
        Store other = Store.openAndMigrate(Lease.toLead(east).orElseThrow())) {
      other.update(tables -> tables.facts().put(Facts.Fact.CLUSTER, "east"));
      assertThat(cluster(one)).isEmpty();
    }
  }

  @Test
  void refusesAnEncodingThatCannotHoldUsersText() {
    String url = server.database("TEMPLATE template0 ENCODING LATIN1");
    assertThatThrownBy(() -> Store.openAndMigrate(url)).hasMessageContaining("not UTF8");
  }

  @Test
  void noFailureShowsThePassword() {
    String plain = server.emptyDatabase().replaceAll("\\?.*", "");
    for (String url :
        List.of(
            plain + "?user=guarded&password=hush",
            plain + "?user=guarded&password=hush%zz",
            plain + "x?user=bhealth&password=hush",
            plain + ";password=hush",
            plain.replace("//", "//guarded:hush@"),
            plain.replace("//", "//guarded:hush/?@"),
            plain.replace("postgresql", "mysql") + "?password=hush")) {
      assertThatThrownBy(() -> Store.openAndMigrate(url))
          .isInstanceOf(StoreException.class)
          .hasNoCause()
          .hasMessageNotContaining("hush");
      assertThat(Store.nameOf(url)).doesNotContain("hush");
    }
  }

  private static Optional<String> cluster(Store store) {
    return store.read(tables -> tables.facts().find(Facts.Fact.CLUSTER));
  }
}
