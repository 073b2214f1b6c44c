package io.bhealth.model.json;

import io.bhealth.model.ByCounter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * The counters of a port that stand at exactly 0, as one text: {@code symbol_error/link_downed}.
 * Nearly all do, and the same ones on every port, so a wide job's are decoded once.
 */
final class Zeros<V> {
  /** No file's name holds it. */
  private static final String SEPARATOR = "/";

  private static final int MOST_REMEMBERED = 256;

  private final V zero;
  private final Map<List<Object>, ByCounter.Names> decoded = new ConcurrentHashMap<>();

  Zeros(V zero) {
    this.zero = zero;
  }

  static void write(Map<String, Object> json, List<String> names) {
    if (!names.isEmpty()) {
      json.put("zeros", String.join(SEPARATOR, names));
    }
  }

  /** All of a port's counters. {@code others} has a field for each that is not at 0. */
  Map<String, V> read(Fields json, Fields others, Function<String, V> value) {
    String zeros = json.textOrNull("zeros");
    List<String> otherNames = others.names();
    List<Object> shape = Arrays.asList(zeros, otherNames);
    ByCounter.Names names = decoded.get(shape);
    if (names == null) {
      List<String> all = new ArrayList<>(otherNames);
      if (zeros != null) {
        Collections.addAll(all, zeros.split(SEPARATOR, -1));
      }
      names = ByCounter.Names.of(all);
      if (decoded.size() < MOST_REMEMBERED) {
        decoded.put(shape, names);
      }
    }
    List<V> values = new ArrayList<>(Collections.nCopies(names.size(), zero));
    for (String name : otherNames) {
      values.set(names.placeOf(name), value.apply(name));
    }
    return new ByCounter<>(names, values);
  }
}
