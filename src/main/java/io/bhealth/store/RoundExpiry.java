package io.bhealth.store;

import java.util.List;
import org.jdbi.v3.core.Handle;

/** Shortens the journal of rounds from its start, and keeps how its first round found each host. */
final class RoundExpiry {
  private static final int ROWS = 1_000;

  private final Handle handle;
  private final Horizons horizons;

  RoundExpiry(Handle handle, Horizons horizons) {
    this.handle = handle;
    this.horizons = horizons;
  }

  boolean step() {
    long young =
        handle
            .select(
                "SELECT id FROM closing_round WHERE time + 0 BETWEEN ? AND ? ORDER BY id LIMIT 1",
                horizons.detail(),
                horizons.now())
            .mapTo(long.class)
            .findOne()
            .orElse(Long.MAX_VALUE);
    List<Long> old =
        handle
            .select(
                "SELECT id FROM closing_round WHERE id < ? AND time + 0 < ? ORDER BY id LIMIT ?",
                young,
                horizons.detail(),
                ROWS)
            .mapTo(long.class)
            .list();
    if (!old.isEmpty()) {
      long last = old.get(old.size() - 1);
      handle.execute(
          "DELETE FROM closing_round WHERE id <= ? AND id < (SELECT MAX(id) FROM closing_round)",
          last);
      // The very last stays so that ids go on rising, dated before anything that replay can ask
      // for.
      handle.execute("UPDATE closing_round SET time = -1 WHERE id = ?", last);
    }
    int situations =
        handle.execute(
            """
            DELETE FROM host_situation WHERE (host, round) IN (
              SELECT host, round FROM host_situation old
              WHERE round < (SELECT MIN(id) FROM closing_round) AND EXISTS (
                SELECT 1 FROM host_situation later WHERE later.host = old.host AND later.round > old.round
                  AND later.round <= (SELECT MIN(id) FROM closing_round))
              LIMIT ?)
            """,
            ROWS);
    return old.size() == ROWS || situations == ROWS;
  }
}
