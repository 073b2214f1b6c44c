package io.bhealth.model.json;

import io.bhealth.model.Internal;
import io.bhealth.model.Labels;
import io.bhealth.model.PortName;
import io.bhealth.model.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A JSON object with typed getters. Each throws {@link IllegalArgumentException}, naming the field,
 * for a value that is missing or of the wrong kind. Null is the same as absent, and an absent list
 * is empty.
 */
public final class Fields {
  private static final Pattern HOST = Pattern.compile("\\w[\\w.-]{0,252}");
  private static final int NOT_LISTED = -1;
  private static final long YEAR_10000_MILLIS = 253_402_300_800_000L;

  private final @Nullable Fields parent;
  private final String nameInParent;
  private final int placeInList;
  private final Map<?, ?> values;

  Fields(Map<?, ?> values) {
    this(null, "", NOT_LISTED, values);
  }

  private Fields(@Nullable Fields parent, String nameInParent, int placeInList, Map<?, ?> values) {
    this.parent = parent;
    this.nameInParent = nameInParent;
    this.placeInList = placeInList;
    this.values = values;
  }

  public boolean has(String name) {
    return values.get(name) != null;
  }

  /** Every field's name in the order written, those with null included. */
  public List<String> names() {
    List<String> names = new ArrayList<>();
    for (Object name : values.keySet()) {
      names.add(name.toString());
    }
    return names;
  }

  public String text(String name) {
    return as(String.class, values.get(name), name, "text");
  }

  public @Nullable String textOrNull(String name) {
    return has(name) ? text(name) : null;
  }

  public String host(String name) {
    String host = text(name);
    if (!HOST.matcher(host).matches()) {
      throw invalid(name, "a plain host name");
    }
    return host;
  }

  public PortName port(String name) {
    Optional<PortName> port = PortName.parse(text(name));
    if (port.isEmpty()) {
      throw invalid(name, "a port such as mlx5_0/1");
    }
    return port.get();
  }

  /** An enum constant, spelled as {@link Labels} does. */
  public <E extends Enum<E>> E label(String name, Class<E> type) {
    String label = text(name);
    try {
      return Labels.parse(type, label);
    } catch (IllegalArgumentException e) {
      throw invalid(name, "a word that this version knows");
    }
  }

  @Internal
  public boolean holds(String name, Class<?> type) {
    return type.isInstance(values.get(name));
  }

  /** A whole number of either sign. */
  public long number(String name) {
    Object value = values.get(name);
    return value instanceof Integer small ? small : as(Long.class, value, name, "a whole number");
  }

  /** A whole number from 0 up. */
  public long amount(String name) {
    long amount = number(name);
    if (amount < 0) {
      throw invalid(name, "0 or more");
    }
    return amount;
  }

  /** A whole number from 0 up that fits an {@code int}. */
  public int integer(String name) {
    long amount = amount(name);
    if (amount > Integer.MAX_VALUE) {
      throw invalid(name, "at most " + Integer.MAX_VALUE);
    }
    return (int) amount;
  }

  public @Nullable Integer integerOrNull(String name) {
    return has(name) ? integer(name) : null;
  }

  /** A finite number from 0 up. */
  public double decimal(String name) {
    double decimal = as(Number.class, values.get(name), name, "a number").doubleValue();
    if (decimal < 0 || !Double.isFinite(decimal)) {
      throw invalid(name, "a finite number, 0 or more");
    }
    return decimal;
  }

  public @Nullable Double decimalOrNull(String name) {
    return has(name) ? decimal(name) : null;
  }

  /** A finite number of either sign. */
  @Nullable Double signedOrNull(String name) {
    if (!has(name)) {
      return null;
    }
    double number = as(Number.class, values.get(name), name, "a number").doubleValue();
    if (!Double.isFinite(number)) {
      throw invalid(name, "a finite number");
    }
    return number;
  }

  /** False when absent. */
  public boolean flag(String name) {
    return has(name) && as(Boolean.class, values.get(name), name, "true or false");
  }

  /** Milliseconds, short of what would overflow when added to a time. */
  public Duration millis(String name) {
    long millis = amount(name);
    if (millis >= YEAR_10000_MILLIS) {
      throw invalid(name, "under " + YEAR_10000_MILLIS + " ms");
    }
    return Duration.ofMillis(millis);
  }

  /** Milliseconds since 1970, which spares a hook from loading the date parser. */
  public Instant time(String name) {
    return Instant.EPOCH.plus(millis(name));
  }

  public Fields object(String name) {
    return new Fields(this, name, NOT_LISTED, as(Map.class, values.get(name), name, "an object"));
  }

  public Fields objectOrEmpty(String name) {
    return has(name) ? object(name) : new Fields(this, name, NOT_LISTED, Map.of());
  }

  /** Reads each object of a list with a codec. */
  public <T> List<T> list(String name, Function<Fields, T> codec) {
    List<T> read = new ArrayList<>();
    for (Object element : elements(name)) {
      if (!(element instanceof Map<?, ?> object)) {
        throw invalid(name + "[" + read.size() + "]", "an object");
      }
      read.add(codec.apply(new Fields(this, name, read.size(), object)));
    }
    return List.copyOf(read);
  }

  /** Whole numbers from 0 up. */
  public long[] amounts(String name) {
    List<?> elements = elements(name);
    long[] amounts = new long[elements.size()];
    for (int i = 0; i < amounts.length; i++) {
      amounts[i] =
          elements.get(i) instanceof Integer small
              ? small
              : as(Long.class, elements.get(i), name, "a list of whole numbers");
      if (amounts[i] < 0) {
        throw invalid(name, "a list of numbers from 0 up");
      }
    }
    return amounts;
  }

  public List<String> texts(String name) {
    List<String> texts = new ArrayList<>();
    for (Object element : elements(name)) {
      texts.add(as(String.class, element, name, "a list of texts"));
    }
    return List.copyOf(texts);
  }

  /** The exception for a field that fails a codec's own check. */
  public IllegalArgumentException invalid(String name, String expected) {
    return new IllegalArgumentException(Words.printable(path() + name) + " must be " + expected);
  }

  private String path() {
    return parent == null
        ? ""
        : parent.path()
            + nameInParent
            + (placeInList == NOT_LISTED ? "" : "[" + placeInList + "]")
            + ".";
  }

  private List<?> elements(String name) {
    return has(name) ? as(List.class, values.get(name), name, "a list") : List.of();
  }

  private <T> T as(Class<T> type, @Nullable Object value, String name, String expected) {
    if (value == null || !type.isInstance(value)) {
      throw invalid(name, expected);
    }
    return type.cast(value);
  }
}
