package io.bhealth.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bhealth.model.json.Fields;
import io.bhealth.model.json.Json;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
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
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new DeflaterOutputStream(bytes)) {
      out.write(Json.write(json));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  static Fields inflated(byte[] body) {
    try (InputStream in = new InflaterInputStream(new ByteArrayInputStream(body))) {
      return Json.read(in.readAllBytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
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
