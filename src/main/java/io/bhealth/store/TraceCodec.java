package io.bhealth.store;

import io.bhealth.model.PortName;
import io.bhealth.model.TracePoint;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** A row's {@link TracePoint}s, packed. Their times are milliseconds from the row's. */
final class TraceCodec {
  private TraceCodec() {}

  static byte[] write(List<TracePoint> points, long time) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataOutputStream out = new DataOutputStream(bytes)) {
      for (TracePoint point : points) {
        out.writeUTF(point.port().toString());
        out.writeUTF(point.signal());
        out.writeInt((int) (point.first().toEpochMilli() - time));
        out.writeInt((int) (point.last().toEpochMilli() - time));
        out.writeInt(point.count());
        out.writeFloat((float) point.low());
        out.writeFloat((float) point.mean());
        out.writeFloat((float) point.high());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return PackedJson.pack(bytes.toByteArray());
  }

  /** A row that is damaged has none: it is a gap in a chart, and nothing rests on it. */
  static List<TracePoint> read(ResultSet row) throws SQLException {
    long time = row.getLong("time");
    List<TracePoint> points = new ArrayList<>();
    try {
      ByteBuffer in = ByteBuffer.wrap(PackedJson.unpack(row.getBytes("body")));
      while (in.hasRemaining()) {
        points.add(
            new TracePoint(
                PortName.parse(text(in)).orElseThrow(IllegalArgumentException::new),
                text(in),
                Instant.ofEpochMilli(time + in.getInt()),
                Instant.ofEpochMilli(time + in.getInt()),
                in.getInt(),
                in.getFloat(),
                in.getFloat(),
                in.getFloat()));
      }
    } catch (BufferUnderflowException | IllegalArgumentException damaged) {
      return List.of();
    }
    return points;
  }

  private static String text(ByteBuffer in) {
    byte[] bytes = new byte[in.getChar()];
    in.get(bytes);
    return new String(bytes, StandardCharsets.UTF_8);
  }
}
