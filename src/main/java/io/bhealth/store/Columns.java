package io.bhealth.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bhealth.model.json.Fields;
import io.bhealth.model.json.Json;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** How JSON, times and flags lie in columns. */
final class Columns {
  private Columns() {}

  static String text(Object json) {
    return new String(Json.write(json), UTF_8);
  }

  static Fields json(ResultSet row, String column) throws SQLException {
    return Json.read(row.getString(column).getBytes(UTF_8));
  }

  static byte[] deflated(Object json) {
    return PackedJson.pack(Json.write(json));
  }

  static Fields inflated(byte[] body) {
    return Json.read(PackedJson.unpack(body));
  }

  static Instant time(ResultSet row, String column) throws SQLException {
    return Instant.ofEpochMilli(row.getLong(column));
  }

  static @Nullable Instant timeOrNull(ResultSet row, String column) throws SQLException {
    return row.getObject(column) == null ? null : time(row, column);
  }

  static int flag(boolean value) {
    return value ? 1 : 0;
  }
}
