package io.bhealth.spool;

import io.bhealth.model.Internal;
import io.bhealth.model.Pulse;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * The body of a delivery: signed files as the spool would hold them, each after its length in four
 * bytes. The first is a pulse, or empty.
 */
@Internal
public final class Parcel {
  public static final int MOST_RECORDS = 100;
  public static final int LARGEST_RECORD = SharedFiles.MAX_BYTES;

  /** A host adds no record to a parcel that has reached this. */
  public static final int FULL = 1 << 20;

  public static final int MOST_BYTES = FULL + LARGEST_RECORD + 4096;

  final byte[] pulse;
  final List<byte[]> records;

  private Parcel(byte[] pulse, List<byte[]> records) {
    this.pulse = pulse;
    this.records = records;
  }

  public static Parcel of(List<byte[]> records) {
    return new Parcel(new byte[0], records);
  }

  public static Parcel of(SiteKey key, Pulse pulse) {
    return new Parcel(Envelope.seal(key, pulse), List.of());
  }

  byte[] write() {
    int length = Integer.BYTES + pulse.length;
    for (byte[] record : records) {
      length += Integer.BYTES + record.length;
    }
    ByteBuffer body = ByteBuffer.allocate(length).putInt(pulse.length).put(pulse);
    for (byte[] record : records) {
      body.putInt(record.length).put(record);
    }
    return body.array();
  }

  static Parcel read(byte[] bytes) {
    ByteBuffer body = ByteBuffer.wrap(bytes);
    byte[] pulse = next(body);
    List<byte[]> records = new ArrayList<>();
    while (body.hasRemaining()) {
      if (records.size() == MOST_RECORDS) {
        throw new IllegalArgumentException("a request has at most " + MOST_RECORDS + " records");
      }
      records.add(next(body));
    }
    return new Parcel(pulse, records);
  }

  private static byte[] next(ByteBuffer body) {
    int length = body.remaining() < Integer.BYTES ? -1 : body.getInt();
    if (length < 0 || length > body.remaining()) {
      throw new IllegalArgumentException("the body is not a parcel of records");
    }
    byte[] file = new byte[length];
    body.get(file);
    return file;
  }
}
