package io.bhealth.store;

import io.bhealth.judge.HostEvidence;
import io.bhealth.model.Spent;
import io.bhealth.model.json.RiseJson;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;

/** The evidence as the poller had it at some earlier round: nothing that arrived later. */
public final class Hindsight {
  /** When the poller learnt something about a host. */
  public record Arrival(String host, Instant received) {}

  /** A rise without its detail. Its time is by the host's clock. */
  public record RiseArrival(Arrival arrival, Instant time, long amount) {}

  private static final String WITH_SAMPLE =
      " e JOIN sample s ON s.host = e.host AND s.state_id = e.state_id AND s.sequence = e.sequence WHERE ";

  private final Handle handle;
  private final Tables tables;

  Hindsight(Handle handle, Tables tables) {
    this.handle = handle;
    this.tables = tables;
  }

  /** Empty if no record of the host is left from that time. */
  public Optional<HostEvidence> evidence(Situation host, Spent spent, Round round) {
    long until = round.time().toEpochMilli();
    return handle
        .select(
            "SELECT body, received FROM sample WHERE host = ? AND advanced = 1 AND received <= ? ORDER BY received DESC, time DESC, sequence DESC LIMIT 1",
            host.host(),
            until)
        .map(
            (row, unused) ->
                Map.entry(Samples.decode(row.getBytes(1)), Columns.time(row, "received")))
        .findOne()
        .map(
            newest -> {
              Instant since = newest.getKey().at().time().minus(Tables.EVIDENCE_SPAN);
              return new HostEvidence(
                  newest.getKey(),
                  newest.getValue(),
                  new Arrivals(handle).wasPrompt(newest.getKey(), newest.getValue()),
                  known("e.body FROM rise", host, since, until)
                      .map((row, unused) -> RiseJson.read(Columns.json(row, "body")))
                      .list(),
                  known("e.port, e.body FROM link_change", host, since, until)
                      .map((row, unused) -> LinkChanges.read(row))
                      .list(),
                  spent,
                  tables.switchEnd(host.host(), round.lastSweep(), host.bootKnownBy()));
            });
  }

  public List<Arrival> linkChangesSince(Instant since) {
    return handle
        .select(
            "SELECT DISTINCT e.host, s.received FROM link_change" + WITH_SAMPLE + "s.received >= ?",
            since.toEpochMilli())
        .map((row, unused) -> arrival(row))
        .list();
  }

  public List<RiseArrival> risesSince(String counter, Instant since) {
    return handle
        .select(
            "SELECT e.host, s.received, e.time, e.amount FROM rise"
                + WITH_SAMPLE
                + "e.counter = ? AND s.received >= ?",
            counter,
            since.toEpochMilli())
        .map(
            (row, unused) ->
                new RiseArrival(arrival(row), Columns.time(row, "time"), row.getLong("amount")))
        .list();
  }

  private Query known(String what, Situation host, Instant since, long until) {
    return handle.select(
        "SELECT "
            + what
            + WITH_SAMPLE
            + "e.host = ? AND e.time >= ? AND s.received <= ? ORDER BY e.time, e.sequence, e.body",
        host.host(),
        since.toEpochMilli(),
        until);
  }

  private static Arrival arrival(ResultSet row) throws SQLException {
    return new Arrival(row.getString("host"), Columns.time(row, "received"));
  }
}
