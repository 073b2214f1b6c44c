package io.bhealth.store;

import io.bhealth.model.Internal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** The journal of the poller's rounds, and of the changes that each found in the hosts. */
public final class Rounds {
  private final Sql sql;

  Rounds(Sql sql) {
    this.sql = sql;
  }

  public void add(Instant time, int clusterSize, List<Situation> changed) {
    sql.execute(
        "INSERT INTO closing_round (time, cluster_size, last_sweep) VALUES (?, ?, (SELECT time FROM sweep WHERE examined = 1 ORDER BY id DESC LIMIT 1))",
        time,
        clusterSize);
    long round = sql.one("SELECT MAX(id) FROM closing_round", Sql.NUMBER);
    for (Situation situation : changed) {
      sql.execute(
          "INSERT INTO host_situation VALUES (?, ?, ?, ?, ?, ?)",
          situation.host(),
          round,
          situation.lsfName(),
          situation.closable(),
          situation.bootKnownBy(),
          StandingColumns.of(situation.standing()));
    }
  }

  /** As many hosts as LSF last listed, or as have reported if those are more. */
  @Internal
  public int clusterSize() {
    return sql.one(
        "SELECT MAX(size) FROM (SELECT COUNT(*) AS size FROM host UNION ALL SELECT cluster_size FROM closing_round WHERE id = (SELECT MAX(id) FROM closing_round)) sizes",
        row -> row.getInt(1));
  }

  /** In the order in which they ran. */
  public List<Round> since(Instant since) {
    return sql.list(
        "SELECT * FROM closing_round WHERE id >= (SELECT MIN(id) FROM closing_round WHERE time >= ?) ORDER BY id",
        row ->
            new Round(
                row.getLong("id"),
                Columns.time(row, "time"),
                row.getInt("cluster_size"),
                Columns.timeOrNull(row, "last_sweep")),
        since);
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
    return sql.grouped(
        "SELECT * FROM host_situation WHERE round > ?",
        row -> row.getLong("round"),
        Rounds::read,
        round.id());
  }

  private List<Situation> situationsUpTo(long round) {
    return sql.list(
        "SELECT * FROM host_situation WHERE (host, round) IN (SELECT host, MAX(round) FROM host_situation WHERE round <= ? GROUP BY host)",
        Rounds::read,
        round);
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
