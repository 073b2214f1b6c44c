package io.bhealth.exec;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;

/** Keeps what a child writes to one stream, up to a limit. */
final class Capture extends OutputStream {
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private final int limit;
  private final Runnable onOverflow;

  Capture(int limit, Runnable onOverflow) {
    this.limit = limit;
    this.onOverflow = onOverflow;
  }

  @Override
  public void write(int value) {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] buffer, int offset, int length) {
    if (length > limit - bytes.size()) {
      onOverflow.run();
    } else {
      bytes.write(buffer, offset, length);
    }
  }

  String text() {
    return bytes.toString(UTF_8);
  }
}
