package io.bhealth.store;

import io.bhealth.judge.Span;
import io.bhealth.model.Decision;
import io.bhealth.model.Internal;
import io.bhealth.model.JobId;
import io.bhealth.model.Labels;
import io.bhealth.model.json.DecisionJson;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Every decision, with its evidence. One that is only intended shows in no list. */
public final class Decisions {
  /** A decision and its key. */
  public record Stored(long key, Decision decision) {}

  private final Sql sql;

  Decisions(Sql sql) {
    this.sql = sql;
  }

  /** Stores a decision that needs no command, or something that was seen done. */
  public void add(Decision decision) {
    insert(decision, true);
  }

  /** Stores a close or open before its command runs. A host has one intent at most. */
  public void intend(Decision decision) {
    dropIntent(decision.host());
    insert(decision, false);
  }

  public Optional<Decision> intent(String host) {
    return list("host = ? AND confirmed = 0", host).stream().map(Stored::decision).findFirst();
  }

  public void confirmIntent(String host) {
    sql.execute("UPDATE decision SET confirmed = 1 WHERE host = ? AND confirmed = 0", host);
  }

  public void dropIntent(String host) {
    sql.execute("DELETE FROM decision WHERE host = ? AND confirmed = 0", host);
  }

  /** The last decisions since some time, oldest first, on all hosts or on some parted by commas. */
  public List<Decision> since(Instant since, @Nullable String host, int limit) {
    return between(since, Span.OPEN, host, limit);
  }

  @Internal
  public List<Decision> between(Instant since, Instant until, @Nullable String host, int limit) {
    String tail = "confirmed = 1 AND time BETWEEN ? AND ? ORDER BY time DESC, id DESC LIMIT ?";
    List<Stored> latestFirst =
        host == null
            ? list(tail, since, until, limit)
            : list("host IN (?) AND " + tail, List.of(host.split(",", -1)), since, until, limit);
    return latestFirst.stream()
        .sorted(
            Comparator.comparing((Stored stored) -> stored.decision().time())
                .thenComparing(Stored::key))
        .map(Stored::decision)
        .toList();
  }

  /** The decisions in some period whose evidence arose during a job, oldest first. */
  public List<Decision> naming(JobId job, Instant from, Instant until) {
    return list(
            "confirmed = 1 AND time BETWEEN ? AND ? AND body LIKE ? ORDER BY time, id",
            from,
            until,
            "%\"" + job + "\"%")
        .stream()
        .map(Stored::decision)
        .filter(decision -> decision.jobs().contains(job))
        .toList();
  }

  public long count(Decision.Action action) {
    return sql.one(
        "SELECT COUNT(*) + COALESCE((SELECT amount FROM expired_decisions WHERE action = ?), 0) FROM decision WHERE confirmed = 1 AND action = ?",
        Sql.NUMBER,
        action,
        action);
  }

  /** Oldest first. */
  @Internal
  public List<Decision> inIncident(long incident) {
    return list("incident = ? AND confirmed = 1 ORDER BY time, id", incident).stream()
        .map(Stored::decision)
        .toList();
  }

  /** These hosts' closures have turned out to be their own, so each is announced after all. */
  @Internal
  public void takeOutOfIncidents(List<String> hosts) {
    sql.execute(
        "UPDATE decision SET incident = NULL, announced = 0 WHERE incident IS NOT NULL AND id IN (SELECT MAX(id) FROM decision WHERE host IN (?) GROUP BY host)",
        hosts);
  }

  /** An incident has turned out to account for what was last decided on a host. */
  @Internal
  public void putIntoIncident(String host, long incident) {
    sql.execute(
        "UPDATE decision SET incident = ? WHERE incident + 0 IS NULL AND action <> 'open' AND id = (SELECT MAX(id) FROM decision WHERE host = ?)",
        incident,
        host);
  }

  public List<Stored> unannounced() {
    return list("announced = 0 AND confirmed = 1 ORDER BY id");
  }

  public void markAnnounced(long key) {
    sql.execute("UPDATE decision SET announced = 1 WHERE id = ?", key);
  }

  /** For a decision that its incident's notification speaks for, or that nobody wants one of. */
  @Internal
  public void markCovered(long key) {
    sql.execute("UPDATE decision SET announced = 2 WHERE id = ?", key);
  }

  /** Whether the decision on a host before some other had a notification of its own. */
  @Internal
  public boolean followsAnnounced(Stored later) {
    return sql.exists(
        "SELECT 1 FROM decision WHERE announced = 1 AND id = (SELECT MAX(id) FROM decision WHERE host = ? AND id < ?)",
        later.decision().host(),
        later.key());
  }

  private void insert(Decision decision, boolean confirmed) {
    sql.execute(
        "INSERT INTO decision (time, host, action, reason, body, confirmed, announced, incident) VALUES (?, ?, ?, ?, ?, ?, 0, ?)",
        decision.time(),
        decision.host(),
        decision.action(),
        decision.reason(),
        Columns.text(DecisionJson.write(decision)),
        confirmed,
        decision.incident());
  }

  private List<Stored> list(String condition, Object... arguments) {
    return sql.list(
        "SELECT id, time, host, action, reason, body, incident FROM decision WHERE " + condition,
        row ->
            new Stored(
                row.getLong("id"),
                read(row).in(row.getObject("incident") == null ? null : row.getLong("incident"))),
        arguments);
  }

  /** If its body is damaged, only its evidence is lost. */
  private static Decision read(ResultSet row) throws SQLException {
    try {
      return DamagedException.decoding("decision", row, DecisionJson::read);
    } catch (DamagedException e) {
      return new Decision(
          Columns.time(row, "time"),
          row.getString("host"),
          Labels.parse(Decision.Action.class, row.getString("action")),
          row.getString("reason"),
          List.of(e.asFinding()),
          List.of());
    }
  }
}
