package io.bhealth.model.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.jr.ob.JSON;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** JSON to and from maps, lists, strings, numbers, booleans and nulls. */
public final class Json {
  private static final JSON CODEC = JSON.std.with(JSON.Feature.WRITE_NULL_PROPERTIES);

  private Json() {}

  public static byte[] write(Object value) {
    try {
      return CODEC.asBytes(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Indented for people, with no final newline. */
  public static String pretty(Object value) {
    try {
      return CODEC.with(JSON.Feature.PRETTY_PRINT_OUTPUT).asString(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Parses one object.
   *
   * @throws IllegalArgumentException if the bytes are anything else
   */
  public static Fields read(byte[] json) {
    return read(CODEC, json);
  }

  /**
   * For an object whose names are data, such as hosts. Jackson copies its table of known names for
   * each new one.
   */
  public static Fields readTable(byte[] json) {
    return read(Tabular.CODEC, json);
  }

  private static final class Tabular {
    static final JSON CODEC =
        JSON.builder(
                JsonFactory.builder().disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES).build())
            .build();
  }

  private static Fields read(JSON codec, byte[] json) {
    try {
      if (codec.anyFrom(json) instanceof Map<?, ?> object) {
        return new Fields(object);
      }
      throw new IllegalArgumentException("not a JSON object");
    } catch (IOException e) {
      throw new IllegalArgumentException("not valid JSON", e);
    }
  }

  /** Puts a value unless it is null, or an empty list or map. */
  public static void putIfPresent(Map<String, Object> json, String name, @Nullable Object value) {
    boolean empty =
        (value instanceof Collection<?> list && list.isEmpty())
            || (value instanceof Map<?, ?> map && map.isEmpty());
    if (value != null && !empty) {
      json.put(name, value);
    }
  }

  /** Writes each element with a codec. */
  public static <T> List<Object> list(Collection<T> elements, Function<T, ?> codec) {
    List<Object> json = new ArrayList<>();
    for (T element : elements) {
      json.add(codec.apply(element));
    }
    return json;
  }
}
