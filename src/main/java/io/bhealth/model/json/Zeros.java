package io.bhealth.model.json;

import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The counters of a port that stand at exactly 0, as one text: {@code symbol_error/link_downed}.
 * Nearly all do, and the same ones on every port, so a wide job's are decoded once.
 */
final class Zeros<V> {
  /** No file's name holds it. */
  private static final String SEPARATOR = "/";

  private static final int MOST_REMEMBERED = 64;

  private final V zero;
  private final Map<String, NavigableMap<String, V>> decoded = new ConcurrentHashMap<>();

  Zeros(V zero) {
    this.zero = zero;
  }

  static void write(Map<String, Object> json, List<String> names) {
    if (!names.isEmpty()) {
      json.put("zeros", String.join(SEPARATOR, names));
    }
  }

  /** A new map, to which the caller adds the other counters. */
  Map<String, V> read(Fields json) {
    String names = json.textOrNull("zeros");
    if (names == null) {
      return new TreeMap<>();
    }
    NavigableMap<String, V> counters = decoded.get(names);
    if (counters == null) {
      counters = new TreeMap<>();
      for (String name : names.split(SEPARATOR, -1)) {
        counters.put(name, zero);
      }
      if (decoded.size() < MOST_REMEMBERED) {
        decoded.put(names, counters);
      }
    }
    return new TreeMap<>(counters);
  }
}
