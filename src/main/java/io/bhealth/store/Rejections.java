package io.bhealth.store;

import io.bhealth.model.Words;
import java.time.Instant;

/** The spool files that were set aside. */
public final class Rejections {
  private final Sql sql;

  Rejections(Sql sql) {
    this.sql = sql;
  }

  public void add(Instant time, String fileName, String reason) {
    new Facts(sql).put(Facts.Fact.REJECTIONS, Long.toString(total() + 1));
    sql.execute(
        "INSERT INTO rejection VALUES (?, ?, ?)",
        time,
        Words.printable(fileName),
        Words.printable(reason));
  }

  public long countSince(Instant since) {
    return sql.one("SELECT COUNT(*) FROM rejection WHERE time >= ?", Sql.NUMBER, since);
  }

  /** Those that retention has removed count too, so it never falls. */
  public long total() {
    return new Facts(sql)
        .find(Facts.Fact.REJECTIONS)
        .map(Long::valueOf)
        .orElseGet(() -> countSince(Instant.EPOCH));
  }
}
