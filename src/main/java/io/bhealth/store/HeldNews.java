package io.bhealth.store;

import io.bhealth.model.Internal;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The decisions and incidents that are on record, and not yet in any destination's queue. */
@Internal
public final class HeldNews {
  /**
   * How much there is. It differs from an earlier one if there is anything new.
   *
   * @param latest the key of the latest decision, or 0
   * @param since the time of the oldest; null if there is none
   */
  public record Backlog(long count, long latest, @Nullable Instant since) {}

  private final Sql sql;

  public HeldNews(Tables tables) {
    this.sql = tables.sql;
  }

  /** It decodes no decision. */
  public Backlog backlog() {
    return sql.one(
        "SELECT COUNT(*) AS held, COALESCE(MAX(id), 0) AS latest, MIN(time) AS since FROM (SELECT id, time FROM decision WHERE announced = 0 AND confirmed = 1"
            + " UNION ALL SELECT 0, found FROM incident WHERE announced = 0) AS news",
        row ->
            new Backlog(
                row.getLong("held"), row.getLong("latest"), Columns.timeOrNull(row, "since")));
  }

  /** The hosts that have lately been found in an incident, which their decisions may yet join. */
  public List<String> hostsJoining(Instant since) {
    return sql.list(
        "SELECT DISTINCT host FROM symptom WHERE incident IN (SELECT id FROM incident WHERE grew >= ?) AND explained >= ?",
        Sql.TEXT,
        since,
        since);
  }
}
