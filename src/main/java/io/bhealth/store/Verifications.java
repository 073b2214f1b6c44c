package io.bhealth.store;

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
import org.jdbi.v3.core.Handle;

/** Each host's attempts to prove a repair. */
public final class Verifications {
  /** An attempt whose switch end is open, and the last sweep that could not settle it. */
  public record Awaiting(Attempt attempt, long sweptTo) {}

  private static final String AWAITING = Labels.of(Proof.Status.AWAITING_SWEEP);

  private final Handle handle;

  Verifications(Handle handle) {
    this.handle = handle;
  }

  /** A result replaces its start, in whichever order they come. */
  public void put(Attempt attempt) {
    handle
        .createUpdate(
            """
            INSERT INTO verification (host, state_id, sequence, began, ended, body, switch_end, wants_sweep)
            VALUES (?, ?, ?, ?, ?, ?, ?, 1)
            ON CONFLICT (host, state_id, sequence) DO UPDATE SET began = excluded.began,
              ended = excluded.ended, body = excluded.body, wants_sweep = 1
            WHERE verification.ended IS NULL
            """)
        .bind(0, attempt.host())
        .bind(1, attempt.stateId())
        .bind(2, attempt.verification().sequence())
        .bind(3, attempt.began().toEpochMilli())
        .bind(4, attempt.ended() == null ? null : Long.valueOf(attempt.ended().toEpochMilli()))
        .bind(5, Columns.text(VerificationJson.write(attempt.verification())))
        .bind(6, Labels.of(attempt.switchEnd().status()))
        .execute();
  }

  /** Oldest first. */
  public List<Attempt> since(String host, Instant since) {
    return list(
        "host = ? AND began >= ? ORDER BY COALESCE(ended, began), sequence",
        host,
        since.toEpochMilli());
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

  public List<Awaiting> awaitingSweep() {
    return handle
        .select("SELECT * FROM verification WHERE switch_end = ? AND ended IS NOT NULL", AWAITING)
        .map((row, unused) -> new Awaiting(read(row), row.getLong("swept_to")))
        .list();
  }

  public void setSwitchEnd(Attempt attempt, Proof proof, long sweptTo) {
    handle.execute(
        "UPDATE verification SET switch_end = ?, switch_end_body = ?, swept_to = ? WHERE"
            + RecordKey.MATCHES,
        Labels.of(proof.status()),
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
    handle.execute("UPDATE verification SET wants_sweep = 0 WHERE wants_sweep = 1");
  }

  private List<Attempt> list(String condition, Object... arguments) {
    return handle
        .select("SELECT * FROM verification WHERE " + condition, arguments)
        .map((row, unused) -> read(row))
        .list();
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
