package io.bhealth.spool;

import io.bhealth.exec.Background;
import io.bhealth.exec.Pool;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;

/**
 * The files of one listing, in order. Each costs round trips to the file server and then decoding,
 * so several are opened at once, and the next ones while the caller stores the last.
 */
final class ReadAhead<T> {
  static final Pool FILE_CALLS =
      new Pool("spool", Math.min(4, Math.max(1, Runtime.getRuntime().availableProcessors() - 1)));

  private final Function<Path, T> opener;
  private final Deque<Path> listed = new ArrayDeque<>();
  private final Deque<Background<T>> begun = new ArrayDeque<>();

  ReadAhead(Function<Path, T> opener) {
    this.opener = opener;
  }

  boolean isEmpty() {
    return listed.isEmpty() && begun.isEmpty();
  }

  void addAll(List<Path> files) {
    listed.addAll(files);
  }

  /** Begins on files until so many are in hand. */
  void begin(int most) {
    while (begun.size() < most && !listed.isEmpty()) {
      Path file = listed.remove();
      begun.add(FILE_CALLS.start(() -> opener.apply(file)));
    }
  }

  T next() {
    begin(1);
    return begun.remove().result();
  }
}
