package io.bhealth.sim;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;

/** A file of records as {@code /dev/kmsg} gives them. */
public final class SimKernelLog {
  /** The priority of the kernel's own errors. */
  public static final int KERNEL = 3;

  /** That of an error which a program has written to the log. */
  public static final int PROGRAM = 11;

  private final Path file;
  private long sequence;

  public SimKernelLog(Path file) {
    this.file = file;
  }

  public void append(int priority, Duration uptime, String line) {
    String record =
        "%d,%d,%d,-;%s\n".formatted(priority, sequence++, uptime.toNanos() / 1000, line);
    try {
      Files.writeString(file, record, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** So many records are overwritten before anyone reads them. */
  public void lose(long records) {
    sequence += records;
  }

  /** As a boot does. */
  public void clear() {
    sequence = 0;
    SimFiles.delete(file);
  }
}
