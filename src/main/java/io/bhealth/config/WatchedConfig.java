package io.bhealth.config;

import io.bhealth.exec.Timebox;
import io.bhealth.model.Internal;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/**
 * The configuration file, read again when it changes. It goes by the content, so it sees a rename,
 * a moved link and a copy that kept its date, and NFS's cache of attributes hides nothing.
 */
@Internal
public final class WatchedConfig {
  /** Reads the file. */
  public interface Reader {
    Config read() throws ConfigException;
  }

  private final Path file;
  private final Reader reader;
  private final int looksToSettle;
  private final Consumer<String> log;
  private final Timebox glances = new Timebox("the configuration", 1);
  private volatile byte[] lastRead;
  private volatile List<String> mistakes = List.of();
  private byte[] lastSeen;
  private int quietLooks;

  /**
   * Make it just before the first reading.
   *
   * @param looksToSettle how many further looks must find a change the same before it is read
   */
  public WatchedConfig(Path file, Reader reader, int looksToSettle, Consumer<String> log) {
    this.file = file;
    this.reader = reader;
    this.looksToSettle = looksToSettle;
    this.log = log;
    this.lastRead = content();
    this.lastSeen = lastRead;
  }

  /** Looks once, and hands on a new configuration. One with mistakes is only reported, once. */
  public void look(Consumer<Config> taker) {
    byte[] now = content();
    quietLooks = Arrays.equals(now, lastSeen) ? Math.min(quietLooks + 1, looksToSettle) : 0;
    lastSeen = now;
    if (Arrays.equals(now, lastRead) || quietLooks < looksToSettle) {
      return;
    }
    try {
      Config config = reader.read();
      if (PolicyKeys.given(file).isEmpty()) {
        throw new ConfigException(List.of(file + ": is empty"));
      }
      if (isCutInALine(now)) {
        throw new ConfigException(
            List.of(file + ": is its earlier text, cut short in the middle of a line"));
      }
      if (!Arrays.equals(now, content())) {
        return;
      }
      mistakes = List.of();
      log.accept("read " + file + " again");
      taker.accept(config);
    } catch (ConfigException e) {
      mistakes = e.mistakes();
      mistakes.forEach(log);
      log.accept("keeping the configuration as it was");
    }
    lastRead = now;
  }

  /** Whether the file has changed since it was last taken or rejected. Any thread may ask. */
  boolean isChanging() {
    try {
      return !Arrays.equals(glances.call(Duration.ofSeconds(1), this::content), lastRead);
    } catch (IOException hungMount) {
      return false;
    }
  }

  /** Why the file was rejected, if it was. */
  List<String> mistakes() {
    return mistakes;
  }

  private boolean isCutInALine(byte[] now) {
    byte[] before = lastRead;
    return now.length > 0
        && Arrays.mismatch(now, before) == now.length
        && now.length < before.length
        && now[now.length - 1] != '\n'
        && !Character.isWhitespace(before[now.length]);
  }

  private byte[] content() {
    // Looking at a pipe would use it up.
    if (!Files.isRegularFile(file)) {
      return new byte[0];
    }
    try (InputStream in = Files.newInputStream(file)) {
      return in.readNBytes(YamlDocument.MAX_BYTES + 1);
    } catch (IOException unreadable) {
      return new byte[0];
    }
  }
}
