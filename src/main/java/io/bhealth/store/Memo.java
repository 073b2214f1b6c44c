package io.bhealth.store;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The answers of one query within a transaction. Work on a batch reads ahead, in a few round trips,
 * what it then asks for one by one. Whoever changes those rows puts or forgets them here.
 */
final class Memo<K, V> {
  private static final int MOST_KEPT = 4_096;

  private final Function<Collection<K>, Map<K, V>> query;
  private final Map<K, V> known = new LinkedHashMap<>();

  /** The query has to answer for every key. */
  Memo(Function<Collection<K>, Map<K, V>> query) {
    this.query = query;
  }

  static <K, T> Memo<K, List<T>> of(
      Sql sql, String query, Function<K, Object[]> values, Sql.Reader<T> reader) {
    return new Memo<>(keys -> sql.listEach(query, keys, values, reader));
  }

  /**
   * For a query that takes all the keys at once. SQLite's driver reads the columns' names again at
   * each run, which for a wide table costs more than the query.
   *
   * @param keysOf the keys that a row answers
   */
  static <K, T> Memo<K, List<T>> sorting(
      Function<Collection<K>, List<T>> query, Function<T, Stream<K>> keysOf) {
    return new Memo<>(
        keys -> {
          Map<K, List<T>> rows = new LinkedHashMap<>();
          keys.forEach(key -> rows.put(key, new ArrayList<>()));
          for (T row : keys.isEmpty() ? List.<T>of() : query.apply(keys)) {
            keysOf
                .apply(row)
                .distinct()
                .map(rows::get)
                .filter(Objects::nonNull)
                .forEach(list -> list.add(row));
          }
          return rows;
        });
  }

  void readAhead(Stream<K> keys) {
    try {
      query
          .apply(keys.filter(key -> !known.containsKey(key)).distinct().limit(MOST_KEPT).toList())
          .forEach(this::put);
    } catch (IllegalArgumentException damaged) {
      // Whoever asks for that row will hear of it, and nobody else.
    }
  }

  V get(K key) {
    V value = known.get(key);
    if (value == null) {
      value = requireNonNull(query.apply(List.of(key)).get(key));
      put(key, value);
    }
    return value;
  }

  void put(K key, V value) {
    if (known.put(key, value) == null && known.size() > MOST_KEPT) {
      known.remove(known.keySet().iterator().next());
    }
  }

  void change(K key, UnaryOperator<V> change) {
    known.computeIfPresent(key, (same, value) -> change.apply(value));
  }

  void forget(K key) {
    known.remove(key);
  }

  void forgetAll() {
    known.clear();
  }
}
