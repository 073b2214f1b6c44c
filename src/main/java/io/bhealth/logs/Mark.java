package io.bhealth.logs;

import java.io.IOException;
import java.util.zip.CRC32C;

/** The checksum of some bytes of a file, by which it is known again under any name. */
record Mark(long start, int length, long checksum) {
  static final int MOST_BYTES = 1024;
  static final Mark NONE = new Mark(0, 0, 0);

  /** Of the last bytes before {@code to}, in a buffer that was read from {@code base} on. */
  static Mark before(int to, byte[] buffer, long base) {
    int length = Math.min(to, MOST_BYTES);
    CRC32C sum = new CRC32C();
    sum.update(buffer, to - length, length);
    return new Mark(base + to - length, length, sum.getValue());
  }

  long end() {
    return start + length;
  }

  /** Whether bytes that were read from {@code start} on are the marked ones. */
  boolean begins(byte[] bytes) {
    return bytes.length >= length && equals(before(length, bytes, start));
  }

  boolean isIn(Content content) throws IOException {
    return begins(content.read(start, length));
  }
}
