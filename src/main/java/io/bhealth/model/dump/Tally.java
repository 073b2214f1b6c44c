package io.bhealth.model.dump;

import io.bhealth.model.fabric.FabricEnd;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Who has each value of one setting, in bounded memory. */
public final class Tally {
  /** Up to this many holders of a value are known by name. */
  public static final int NAMED = 20;

  private static final int MOST_VALUES = 256;

  private final Map<Long, Holders> byValue = new LinkedHashMap<>();
  private long total;

  /** Those who have one value. */
  public static final class Holders {
    private final long value;
    private final List<FabricEnd> first = new ArrayList<>();
    private long count;

    private Holders(long value) {
      this.value = value;
    }

    public String value() {
      return Long.toUnsignedString(value);
    }

    public long count() {
      return count;
    }

    public List<FabricEnd> first() {
      return List.copyOf(first);
    }
  }

  public void add(FabricEnd holder, long value) {
    total++;
    Holders holders =
        byValue.size() < MOST_VALUES
            ? byValue.computeIfAbsent(value, Holders::new)
            : byValue.get(value);
    if (holders != null && holders.count++ < NAMED) {
      holders.first.add(holder);
    }
  }

  public long total() {
    return total;
  }

  /** The commonest value first. */
  public List<Holders> values() {
    return byValue.values().stream()
        .sorted(Comparator.comparingLong(Holders::count).reversed().thenComparing(Holders::value))
        .toList();
  }
}
