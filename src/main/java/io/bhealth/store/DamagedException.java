package io.bhealth.store;

import io.bhealth.model.Internal;
import io.bhealth.model.json.Fields;
import io.bhealth.model.json.Json;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.function.Function;
import java.util.function.Supplier;

/** A host's stored evidence cannot be read. The rest of the store can. */
@Internal
public final class DamagedException extends IllegalArgumentException {
  private final String host;

  private DamagedException(String what, String host, RuntimeException cause) {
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

  public String host() {
    return host;
  }
}
