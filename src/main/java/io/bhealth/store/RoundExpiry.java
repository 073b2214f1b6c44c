package io.bhealth.store;

import java.util.List;

/** Shortens the journal of rounds from its start, and keeps how its first round found each host. */
record RoundExpiry(Sql sql, Horizons horizons) {
  private static final int ROWS = 1_000;

  boolean step() {
    long young =
        sql.find(
                "SELECT id FROM closing_round WHERE time + 0 BETWEEN ? AND ? ORDER BY id LIMIT 1",
                Sql.NUMBER,
                horizons.detail(),
                horizons.now())
            .orElse(Long.MAX_VALUE);
    List<Long> old =
        sql.list(
            "SELECT id FROM closing_round WHERE id < ? AND time + 0 < ? ORDER BY id LIMIT ?",
            Sql.NUMBER,
            young,
            horizons.detail(),
            ROWS);
    if (!old.isEmpty()) {
      long last = old.get(old.size() - 1);
      sql.execute(
          "DELETE FROM closing_round WHERE id <= ? AND id < (SELECT MAX(id) FROM closing_round)",
          last);
      // The very last stays so that ids go on rising, dated before anything that replay can ask
      // for.
      sql.execute("UPDATE closing_round SET time = -1 WHERE id = ?", last);
    }
    int situations =
        sql.update(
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
