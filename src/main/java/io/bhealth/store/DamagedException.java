package io.bhealth.store;

import io.bhealth.model.Finding;
import io.bhealth.model.Internal;
import io.bhealth.model.Unmeasured;
import io.bhealth.model.Words;
import io.bhealth.model.json.Fields;
import io.bhealth.model.json.FindingJson;
import io.bhealth.model.json.Json;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** A host's stored evidence cannot be read. The rest of the store can. */
@Internal
public final class DamagedException extends IllegalArgumentException {
  private final String host;

  DamagedException(String what, String host, RuntimeException cause) {
    super("a stored " + what + " of " + host + " is damaged: " + cause.getMessage(), cause);
    this.host = host;
  }

  static <T> T decoding(String what, String host, Supplier<T> decoder) {
    try {
      return decoder.get();
    } catch (RuntimeException e) {
      throw new DamagedException(what, host, e);
    }
  }

  /** Reads the JSON in the {@code body} of a row that has a {@code host}. */
  static <T> T decoding(String what, ResultSet row, Function<Fields, T> codec) throws SQLException {
    byte[] body = row.getBytes("body");
    return decoding(
        what, String.valueOf(Columns.text(row, "host")), () -> codec.apply(Json.read(body)));
  }

  /** For a view of many hosts, which has to do without a row that is damaged. */
  static <T> List<T> skipping(Sql sql, String query, Sql.Reader<T> reader, Object... values) {
    List<T> read = new ArrayList<>();
    sql.forEach(
        query,
        row -> {
          try {
            read.add(reader.read(row));
          } catch (IllegalArgumentException damaged) {
            // The report of its host, and doctor, say so.
          }
        },
        values);
    return read;
  }

  /** The finding in a row's body, or one that says that it is damaged. */
  static Finding finding(ResultSet row) throws SQLException {
    try {
      return decoding("finding", row, FindingJson::read);
    } catch (DamagedException e) {
      return e.asFinding();
    }
  }

  Finding asFinding() {
    return Unmeasured.NOT_JUDGED.finding(host, null, Words.printable(String.valueOf(getMessage())));
  }

  public String host() {
    return host;
  }
}
