package io.bhealth.store;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;

/** The journal of the poller's rounds, and of the changes that each found in the hosts. */
public final class Rounds {
  private final Handle handle;

  Rounds(Handle handle) {
    this.handle = handle;
  }

  public void add(Instant time, int clusterSize, List<Situation> changed) {
    handle.execute(
        "INSERT INTO closing_round (time, cluster_size, last_sweep) VALUES (?, ?, (SELECT time FROM sweep WHERE examined = 1 ORDER BY id DESC LIMIT 1))",
        time.toEpochMilli(),
        clusterSize);
    long round = handle.select("SELECT MAX(id) FROM closing_round").mapTo(long.class).one();
    PreparedBatch batch =
        handle.prepareBatch("INSERT INTO host_situation VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)");
    for (Situation situation : changed) {
      batch
          .bind(0, situation.host())
          .bind(1, round)
          .bind(2, situation.lsfName())
          .bind(3, Columns.flag(situation.closable()))
          .bind(4, situation.bootKnownBy().toEpochMilli());
      StandingColumns.bind(batch, 5, situation.standing()).add();
    }
    batch.execute();
  }

  /** In the order in which they ran. */
  public List<Round> since(Instant since) {
    return handle
        .select(
            "SELECT * FROM closing_round WHERE id >= (SELECT MIN(id) FROM closing_round WHERE time >= ?) ORDER BY id",
            since.toEpochMilli())
        .map(
            (row, unused) ->
                new Round(
                    row.getLong("id"),
                    Columns.time(row, "time"),
                    row.getInt("cluster_size"),
                    Columns.timeOrNull(row, "last_sweep")))
        .list();
  }

  /** Every host, as the last round found it. */
  public List<Situation> latestSituations() {
    return situationsUpTo(Long.MAX_VALUE);
  }

  public List<Situation> situationsAt(Round round) {
    return situationsUpTo(round.id());
  }

  /** By the id of the round that found them. */
  public Map<Long, List<Situation>> changesAfter(Round round) {
    Map<Long, List<Situation>> changes = new HashMap<>();
    handle
        .select("SELECT * FROM host_situation WHERE round > ?", round.id())
        .map((row, unused) -> Map.entry(row.getLong("round"), read(row)))
        .forEach(
            entry ->
                changes
                    .computeIfAbsent(entry.getKey(), unused -> new ArrayList<>())
                    .add(entry.getValue()));
    return changes;
  }

  private List<Situation> situationsUpTo(long round) {
    return handle
        .select(
            "SELECT * FROM host_situation WHERE (host, round) IN (SELECT host, MAX(round) FROM host_situation WHERE round <= ? GROUP BY host)",
            round)
        .map((row, unused) -> read(row))
        .list();
  }

  private static Situation read(ResultSet row) throws SQLException {
    return new Situation(
        row.getString("host"),
        row.getString("lsf_name"),
        row.getInt("closable") == 1,
        Columns.time(row, "boot_known_by"),
        StandingColumns.read(row));
  }
}
