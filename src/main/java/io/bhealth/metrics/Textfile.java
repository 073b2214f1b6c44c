package io.bhealth.metrics;

import io.bhealth.model.metric.Point;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;

/** A file that its reader, such as node_exporter's textfile collector, never sees half written. */
final class Textfile {
  private Textfile() {}

  static void replace(Path file, List<Point> points) throws IOException {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    PrometheusText.write(points, text);
    replace(file, text.toByteArray());
  }

  static void replace(Path file, byte[] text) throws IOException {
    // The collector reads only *.prom, and the agent and a timer may write at once.
    Path next = Path.of(file + "." + ProcessHandle.current().pid() + ".new");
    try {
      Files.deleteIfExists(next);
      Files.write(next, text, StandardOpenOption.CREATE_NEW);
      // node_exporter runs under an account of its own, whatever the umask is here.
      Files.setPosixFilePermissions(next, PosixFilePermissions.fromString("rw-r--r--"));
      Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(next);
    }
  }
}
