package io.bhealth.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bhealth.model.json.Fields;
import io.bhealth.model.json.Json;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How JSON and times lie in columns. */
final class Columns {
  private Columns() {}

  static String text(Object json) {
    return new String(Json.write(json), UTF_8);
  }

  /** SQLite's driver gives bytes in a third of the time that it takes for a string. */
  static @Nullable String text(ResultSet row, String column) throws SQLException {
    byte[] bytes = row.getBytes(column);
    return bytes == null ? null : new String(bytes, UTF_8);
  }

  static Fields json(ResultSet row, String column) throws SQLException {
    return Json.read(row.getBytes(column));
  }

  static Fields table(ResultSet row, String column) throws SQLException {
    return Json.readTable(row.getBytes(column));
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

  /** A row as it is stored, for copying. */
  static List<@Nullable Object> all(ResultSet row) throws SQLException {
    List<@Nullable Object> values = new ArrayList<>();
    for (int column = 1; column <= row.getMetaData().getColumnCount(); column++) {
      values.add(row.getObject(column));
    }
    return values;
  }
}
