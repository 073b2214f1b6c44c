package io.bhealth.web;

import io.bhealth.model.json.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One page of a list.
 *
 * @param offset how many items come before it
 * @param total null where counting would be slow
 * @param previous the address of the page before, if any, and {@code next} of the one after
 */
public record Slice<T>(
    List<T> items,
    int offset,
    @Nullable Integer total,
    @Nullable String previous,
    @Nullable String next) {
  /** {@code 101 to 200 of 2000}. */
  public String range() {
    return items.isEmpty()
        ? "Past the end of the list"
        : (offset + 1) + " to " + (offset + items.size()) + (total == null ? "" : " of " + total);
  }

  Map<String, Object> json(Function<T, ?> codec) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("total", total);
    json.put("next", next);
    json.put("items", Json.list(items, codec));
    return json;
  }
}
