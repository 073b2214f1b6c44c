package io.bhealth.store;

import io.bhealth.model.Internal;
import io.bhealth.model.Labels;
import io.bhealth.model.json.VerificationJson;
import io.bhealth.model.verify.Attempt;
import io.bhealth.model.verify.Proof;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Each host's attempts to prove a repair. */
public final class Verifications {
  /** An attempt whose switch end is open, and the last sweep that could not settle it. */
  public record Awaiting(Attempt attempt, long sweptTo) {}

  private final Sql sql;

  Verifications(Sql sql) {
    this.sql = sql;
  }

  /** A result replaces its start, in whichever order they come. */
  public void put(Attempt attempt) {
    sql.execute(
        """
            INSERT INTO verification (host, state_id, sequence, began, ended, body, switch_end, wants_sweep)
            VALUES (?, ?, ?, ?, ?, ?, ?, 1)
            ON CONFLICT (host, state_id, sequence) DO UPDATE SET began = excluded.began,
              ended = excluded.ended, body = excluded.body, wants_sweep = 1
            WHERE verification.ended IS NULL
            """,
        attempt.host(),
        attempt.stateId(),
        attempt.verification().sequence(),
        attempt.began(),
        attempt.ended(),
        Columns.text(VerificationJson.write(attempt.verification())),
        attempt.switchEnd().status());
  }

  /** Oldest first. */
  public List<Attempt> since(String host, Instant since) {
    return list("host = ? AND began >= ? ORDER BY COALESCE(ended, began), sequence", host, since);
  }

  /** The last one that a host began with the state that it has now. */
  public Optional<Attempt> latest(HostRow host) {
    return list(
            "host = ? AND state_id = ? ORDER BY sequence DESC LIMIT 1",
            host.name(),
            host.newest().stateId())
        .stream()
        .findFirst();
  }

  /** All that it began with that state, oldest first. */
  @Internal
  public List<Attempt> of(HostRow host) {
    return list(
        "host = ? AND state_id = ? ORDER BY sequence", host.name(), host.newest().stateId());
  }

  public List<Awaiting> awaitingSweep() {
    return sql.list(
        "SELECT * FROM verification WHERE switch_end = ? AND ended IS NOT NULL",
        row -> new Awaiting(read(row), row.getLong("swept_to")),
        Proof.Status.AWAITING_SWEEP);
  }

  public void setSwitchEnd(Attempt attempt, Proof proof, long sweptTo) {
    sql.execute(
        "UPDATE verification SET switch_end = ?, switch_end_body = ?, swept_to = ? WHERE"
            + RecordKey.MATCHES,
        proof.status(),
        Columns.text(Map.of("reasons", proof.reasons())),
        sweptTo,
        attempt.host(),
        attempt.stateId(),
        attempt.verification().sequence());
  }

  /** Whether one has begun or ended since {@link #sweepWasAsked}. */
  public boolean wantSweep() {
    return !list("wants_sweep = 1 LIMIT 1").isEmpty();
  }

  public void sweepWasAsked() {
    sql.execute("UPDATE verification SET wants_sweep = 0 WHERE wants_sweep = 1");
  }

  private List<Attempt> list(String condition, Object... arguments) {
    return sql.list(
        "SELECT * FROM verification WHERE " + condition, Verifications::read, arguments);
  }

  private static Attempt read(ResultSet row) throws SQLException {
    return new Attempt(
        row.getString("host"),
        row.getString("state_id"),
        VerificationJson.read(Columns.json(row, "body")),
        Columns.time(row, "began"),
        Columns.timeOrNull(row, "ended"),
        new Proof(
            Labels.parse(Proof.Status.class, row.getString("switch_end")),
            Columns.json(row, "switch_end_body").texts("reasons")));
  }
}
