package io.bhealth.lsf;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** The list of flat records in one of LSF's JSON documents. */
final class JsonRows {
  private JsonRows() {}

  static List<Row> of(Map<String, Object> document, String key) throws IOException {
    if (!(document.get(key) instanceof List<?> records)) {
      throw new IOException("no " + key);
    }
    List<Row> rows = new ArrayList<>();
    for (Object entry : records) {
      if (entry instanceof Map<?, ?> fields) {
        Map<String, String> cells = new HashMap<>();
        fields.forEach(
            (name, value) ->
                cells.put(
                    name.toString().toUpperCase(Locale.ROOT), Objects.toString(value, "").strip()));
        rows.add(new Row(cells));
      }
    }
    return rows;
  }
}
