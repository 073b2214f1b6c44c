package io.bhealth.host;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Calls on the spool within a deadline. A dead file server keeps every thread that touches it, so
 * once a few are stuck, a process that lives on sends no more after them.
 */
final class SpoolCalls {
  private static final int MAX_STUCK = 3;

  private final String name;
  private final Set<Deadline> unfinished = ConcurrentHashMap.newKeySet();

  SpoolCalls(Path spool) {
    this.name = "the spool " + spool;
  }

  <T> T await(Deadline deadline, double fraction, Callable<T> work) throws IOException {
    int stuck = 0;
    for (Deadline call : unfinished) {
      stuck += call.left().isZero() ? 1 : 0;
    }
    if (stuck >= MAX_STUCK) {
      throw new IOException("still no answer from " + name);
    }
    Deadline own = Deadline.after(deadline.share(fraction));
    unfinished.add(own);
    return own.await(
        1,
        name,
        () -> {
          try {
            return work.call();
          } finally {
            unfinished.remove(own);
          }
        });
  }
}
