package io.bhealth.store;

import io.bhealth.judge.HostEvidence;
import io.bhealth.judge.SwitchEnd;
import io.bhealth.model.Internal;
import io.bhealth.model.Spent;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The evidence as the poller had it at some earlier round: nothing that arrived later. */
public final class Hindsight {
  /** When the poller learnt something about a host. */
  public record Arrival(String host, Instant received) {}

  /** A rise without its detail. Its time is by the host's clock. */
  public record RiseArrival(Arrival arrival, Instant time, long amount) {}

  private static final String WITH_SAMPLE =
      " e JOIN sample s ON s.host = e.host AND s.state_id = e.state_id AND s.sequence = e.sequence WHERE ";

  private final Sql sql;
  private final Tables tables;

  Hindsight(Sql sql, Tables tables) {
    this.sql = sql;
    this.tables = tables;
  }

  /** Empty if no record of the host is left from that time. */
  public Optional<HostEvidence> evidence(Situation host, Spent spent, Round round) {
    return evidence(host, spent, round, Duration.ofHours(2));
  }

  /** The same, reaching as far back as a policy needs. */
  @Internal
  public Optional<HostEvidence> evidence(
      Situation host, Spent spent, Round round, Duration errorSpan) {
    Duration span = HostLoader.flapSpan(errorSpan);
    Instant sweep = round.lastSweep();
    long until = round.time().toEpochMilli();
    return sql.find(
            "SELECT host, body, received FROM sample WHERE host = ? AND advanced = 1 AND received <= ? ORDER BY received DESC, time DESC, sequence DESC LIMIT 1",
            row -> Map.entry(Samples.read(row), Columns.time(row, "received")),
            host.host(),
            until)
        .map(
            newest -> {
              Instant since = newest.getKey().at().time().minus(span);
              return new HostEvidence(
                      newest.getKey(),
                      newest.getValue(),
                      new Arrivals(sql).wasPrompt(newest.getKey(), newest.getValue()),
                      known(
                          "e.host, e.body, e.whole FROM rise",
                          Rises::readWhole,
                          host,
                          since,
                          until),
                      known(
                          "e.host, e.port, e.body FROM link_change",
                          LinkChanges::read,
                          host,
                          since,
                          until),
                      spent,
                      sweep == null
                          ? SwitchEnd.UNSEEN
                          : new SwitchEnd(
                              tables.cables().stepsUpTo(sweep, span).get(host.host()),
                              sweep,
                              host.bootKnownBy()),
                      tables.incidents().causesAsOf(host.host(), since, round.time()))
                  .underTodaysNames();
            });
  }

  public List<Arrival> linkChangesSince(Instant since) {
    return sql.list(
        "SELECT DISTINCT e.host, s.received FROM link_change" + WITH_SAMPLE + "s.received >= ?",
        Hindsight::arrival,
        since);
  }

  /** When events and readings came that can close a host. */
  @Internal
  public List<Arrival> observationsSince(Instant since) {
    return sql.list(
        "SELECT DISTINCT host, received FROM observation WHERE received >= ? AND can_close = 1",
        Hindsight::arrival,
        since);
  }

  /** When hosts turned out to be part of incidents. */
  @Internal
  public List<Arrival> explanationsSince(Instant since) {
    return sql.list(
        "SELECT DISTINCT host, explained AS received FROM symptom WHERE explained >= ?",
        Hindsight::arrival,
        since);
  }

  public List<RiseArrival> risesSince(String counter, Instant since) {
    return sql.list(
        "SELECT e.host, s.received, e.time, e.amount FROM rise"
            + WITH_SAMPLE
            + "e.counter = ? AND s.received >= ?",
        row -> new RiseArrival(arrival(row), Columns.time(row, "time"), row.getLong("amount")),
        counter,
        since);
  }

  private <T> List<T> known(
      String what, Sql.Reader<T> reader, Situation host, Instant since, long until) {
    return sql.list(
        "SELECT "
            + what
            + WITH_SAMPLE
            + "e.host = ? AND e.time >= ? AND s.received <= ? ORDER BY e.time, e.sequence, e.body",
        reader,
        host.host(),
        since,
        until);
  }

  private static Arrival arrival(ResultSet row) throws SQLException {
    return new Arrival(row.getString("host"), Columns.time(row, "received"));
  }
}
