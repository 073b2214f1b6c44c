package io.bhealth.store;

import io.bhealth.model.Words;
import java.time.Instant;
import org.jdbi.v3.core.Handle;

/** The spool files that were set aside. */
public final class Rejections {
  private final Handle handle;

  Rejections(Handle handle) {
    this.handle = handle;
  }

  public void add(Instant time, String fileName, String reason) {
    new Facts(handle).put(Facts.Fact.REJECTIONS, Long.toString(total() + 1));
    handle.execute(
        "INSERT INTO rejection VALUES (?, ?, ?)",
        time.toEpochMilli(),
        Words.printable(fileName),
        Words.printable(reason));
  }

  public long countSince(Instant since) {
    return Sql.list(
            handle,
            "SELECT COUNT(*) FROM rejection WHERE time >= ?",
            row -> row.getLong(1),
            since.toEpochMilli())
        .get(0);
  }

  /** Those that retention has removed count too, so it never falls. */
  public long total() {
    return new Facts(handle)
        .find(Facts.Fact.REJECTIONS)
        .map(Long::valueOf)
        .orElseGet(() -> countSince(Instant.EPOCH));
  }
}
