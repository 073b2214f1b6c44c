package io.bhealth.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bhealth.store.Database.Access;
import io.bhealth.testing.Integration;
import io.bhealth.testing.Jdbc;
import io.bhealth.testing.Postgres;
import io.bhealth.testing.RoundTrips;
import io.bhealth.testing.TestStore;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Integration
class SqlTest {
  private static final String ADD = "INSERT INTO rejection VALUES (?, ?, ?)";
  private static final String COUNT = "SELECT COUNT(*) FROM rejection";

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void bindsEachKindOfValue(boolean postgres) {
    try (Store store = open(postgres)) {
      write(
          store,
          sql -> {
            sql.execute(ADD, Instant.ofEpochMilli(7), "a\0?:b", Facts.Fact.LSF_ANSWERED);
            sql.execute("INSERT INTO rejection VALUES (?)", List.of(true, "c", "d"));
            assertThat(
                    sql.list(
                        "SELECT * FROM rejection ORDER BY time",
                        row -> row.getLong(1) + " " + row.getString(2) + " " + row.getString(3)))
                .containsExactly("1 c d", "7 a\uFFFD?:b lsf-answered");
            assertThat(sql.one(COUNT + " WHERE time IN (?)", Sql.NUMBER, List.of())).isZero();
            assertThat(
                    sql.list(
                        "SELECT time FROM rejection WHERE time IN (:times) AND time > ? AND time + 0 IN (:times)",
                        Sql.NUMBER,
                        Map.of("times", Set.of(1, 7)),
                        1))
                .containsExactly(7L);
            assertThat(sql.update("DELETE FROM rejection")).isEqualTo(2);
          });
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aReadersOwnFailurePassesThroughAndCostsNothing(boolean postgres) {
    RuntimeException damaged = new IllegalArgumentException("damaged");
    Sql.Reader<Long> failing =
        row -> {
          throw damaged;
        };
    try (Store store = open(postgres)) {
      write(
          store,
          sql -> {
            sql.execute(ADD, 1, "a", "");
            assertThatThrownBy(() -> sql.list(COUNT, failing)).isSameAs(damaged);
            assertThatThrownBy(() -> sql.forEach(COUNT, failing::read)).isSameAs(damaged);
            assertThatThrownBy(
                    () -> sql.listEach(COUNT, List.of(1, 2), key -> new Object[0], failing))
                .isSameAs(damaged);
            sql.execute(ADD, 2, "b", "");
          });
      assertThat(count(store)).isEqualTo(2);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFailedTransactionLeavesNothingForTheNext(boolean postgres) {
    try (Store store = open(postgres)) {
      assertThatThrownBy(
              () ->
                  write(
                      store,
                      sql -> {
                        sql.execute(ADD, 1, "a", "");
                        throw new IllegalStateException();
                      }))
          .isInstanceOf(IllegalStateException.class);
      assertThatThrownBy(
              () ->
                  write(
                      store,
                      sql -> {
                        sql.execute(ADD, 2, "b", "");
                        sql.execute("DELETE FROM nowhere");
                      }))
          .isInstanceOf(StoreException.class)
          .hasMessageContaining("nowhere");
      assertThat(count(store)).isZero();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void manyWritesAndQueriesKeepTheirOrderInFewRoundTrips(boolean postgres) {
    List<Integer> keys = IntStream.range(0, 1_000).boxed().toList();
    try (Store store = open(postgres)) {
      // The driver behaves otherwise once it has seen a statement five times.
      for (int pass = 0; pass < 7; pass++) {
        int trips =
            RoundTrips.during(
                () ->
                    write(
                        store,
                        sql -> {
                          sql.execute("DELETE FROM rejection");
                          keys.forEach(key -> sql.execute(ADD, key, "f" + key, "a"));
                          for (int key = 0; key < 200; key++) {
                            sql.execute(
                                "UPDATE rejection SET reason = reason || ? WHERE time = ?",
                                "b",
                                key);
                            sql.execute(
                                "DELETE FROM rejection WHERE time = ? AND reason = 'ab'",
                                key / 2 * 2);
                          }
                          Map<Integer, List<String>> found =
                              sql.listEach(
                                  "SELECT file_name || reason FROM rejection WHERE time = ?",
                                  keys,
                                  key -> new Object[] {key},
                                  Sql.TEXT);
                          assertThat(found.keySet()).containsExactlyElementsOf(keys);
                          found.forEach(
                              (key, rows) ->
                                  assertThat(rows)
                                      .isEqualTo(
                                          key >= 200
                                              ? List.of("f" + key + "a")
                                              : key % 2 == 0
                                                  ? List.of()
                                                  : List.of("f" + key + "ab")));
                        }));
        assertThat(trips).isBetween(postgres ? 1 : 0, 20);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void eachKeysRowsKeepTheQuerysOrderAndLimit(boolean postgres) {
    List<Integer> keys = IntStream.range(0, 45).boxed().toList();
    String query = "SELECT file_name FROM rejection WHERE time = ? ORDER BY reason DESC";
    try (Store store = open(postgres)) {
      write(
          store,
          sql -> {
            for (String reason : List.of("b", "c", "a")) {
              keys.forEach(key -> sql.execute(ADD, key, reason + key, reason));
            }
            Function<Integer, Object[]> values = key -> new Object[] {key};
            Map<Integer, List<String>> all = sql.listEach(query, keys, values, Sql.TEXT);
            Map<Integer, List<String>> first =
                sql.listEach(query + " LIMIT 1", keys, values, Sql.TEXT);
            for (int key : keys) {
              assertThat(all.get(key)).containsExactly("c" + key, "b" + key, "a" + key);
              assertThat(first.get(key)).containsExactly("c" + key);
            }
          });
    }
  }

  @Test
  void theLeadCanBeConfirmedFromAnotherThreadWithWritesQueued() {
    try (Store store = open(true)) {
      write(
          store,
          sql -> {
            for (int i = 0; i < 20; i++) {
              CompletableFuture<Void> beat = CompletableFuture.runAsync(store::confirmLead);
              IntStream.range(0, 300).forEach(row -> sql.execute(ADD, row, "", ""));
              sql.flush();
              beat.join();
            }
          });
      assertThat(count(store)).isEqualTo(6_000);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aReadAsideGoesOnDuringAWriteAndEndsWithTheStore(boolean postgres) {
    Store store = open(postgres);
    Supplier<Long> aside = () -> store.readAside(tables -> tables.rejections().total());
    try (store) {
      write(
          store,
          sql -> {
            sql.update(ADD, 1, "a", "");
            assertThat(CompletableFuture.supplyAsync(aside).orTimeout(1, TimeUnit.MINUTES).join())
                .isZero();
          });
      assertThat(aside.get()).isOne();
    }
    assertThatThrownBy(aside::get).isInstanceOf(StoreException.class);
    if (!postgres) {
      assertThat(Jdbc.column("jdbc:sqlite:" + folder.resolve("store.db"), "PRAGMA journal_mode"))
          .containsExactly("delete");
    }
  }

  private Store open(boolean postgres) {
    return postgres
        ? Store.openAndMigrate(
            Lease.toLead(RoundTrips.counted(Postgres.shared().emptyStore())).orElseThrow())
        : Store.openAndMigrate(TestStore.copyOfEmptyFile(folder.resolve("store.db")));
  }

  private static void write(Store store, Consumer<Sql> work) {
    store.transaction(
        Access.WRITE,
        sql -> {
          work.accept(sql);
          return true;
        });
  }

  private static long count(Store store) {
    return store.transaction(Access.READ, sql -> sql.one(COUNT, Sql.NUMBER));
  }
}
