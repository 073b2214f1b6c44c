package io.bhealth.model;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * An unchangeable map from a port's counters to their values, in the order of the names. A wide job
 * has thousands of ports with the same counters, so they share the names, and each holds one list.
 */
public final class ByCounter<V> extends AbstractMap<String, V> {
  private final Names names;
  private final List<V> values;

  /** A set of counters, each with its place. */
  public static final class Names {
    private static final int MOST_SHARED = 64;
    private static final Map<List<String>, Names> SHARED = new ConcurrentHashMap<>();

    private final List<String> sorted;
    private final Map<String, Integer> places = new HashMap<>();

    private Names(List<String> sorted) {
      this.sorted = sorted;
      for (String name : sorted) {
        places.put(name, places.size());
      }
    }

    public static Names of(Collection<String> names) {
      List<String> sorted = List.copyOf(new TreeSet<>(names));
      Names known = SHARED.get(sorted);
      if (known == null) {
        known = new Names(sorted);
        if (SHARED.size() < MOST_SHARED) {
          SHARED.put(sorted, known);
        }
      }
      return known;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Names names && sorted.equals(names.sorted);
    }

    @Override
    public int hashCode() {
      return sorted.hashCode();
    }

    public int size() {
      return sorted.size();
    }

    /** Negative for a name that is not among them. */
    public int placeOf(String name) {
      return places.getOrDefault(name, -1);
    }
  }

  /** Takes over a list that has each name's value at its place. */
  public ByCounter(Names names, List<V> values) {
    this.names = names;
    this.values = values;
  }

  public static <V> ByCounter<V> copyOf(Map<String, V> values) {
    return values instanceof ByCounter<V> same
        ? same
        : new ByCounter<>(Names.of(values.keySet()), List.copyOf(new TreeMap<>(values).values()));
  }

  public Names names() {
    return names;
  }

  public V at(int place) {
    return values.get(place);
  }

  @Override
  public int size() {
    return values.size();
  }

  @Override
  public boolean containsKey(Object name) {
    return names.places.containsKey(name);
  }

  @Override
  public @Nullable V get(Object name) {
    Integer place = names.places.get(name);
    return place == null ? null : values.get(place);
  }

  @Override
  public void forEach(BiConsumer<? super String, ? super V> action) {
    for (int place = 0; place < values.size(); place++) {
      action.accept(names.sorted.get(place), values.get(place));
    }
  }

  @Override
  public Collection<V> values() {
    return Collections.unmodifiableList(values);
  }

  @Override
  public Set<Entry<String, V>> entrySet() {
    return new AbstractSet<>() {
      @Override
      public int size() {
        return values.size();
      }

      @Override
      public Iterator<Entry<String, V>> iterator() {
        Iterator<String> name = names.sorted.iterator();
        Iterator<V> value = values.iterator();
        return new Iterator<>() {
          @Override
          public boolean hasNext() {
            return name.hasNext();
          }

          @Override
          public Entry<String, V> next() {
            return new SimpleImmutableEntry<>(name.next(), value.next());
          }
        };
      }
    };
  }
}
