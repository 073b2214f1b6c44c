package io.bhealth.store;

import static java.util.Objects.requireNonNull;

import io.bhealth.closing.Closure;
import io.bhealth.closing.ClosureHistory;
import io.bhealth.closing.ClosureSpan;
import io.bhealth.model.Decision;
import io.bhealth.model.Finding;
import io.bhealth.model.Internal;
import io.bhealth.model.Labels;
import io.bhealth.model.json.DecisionJson;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The closures on record, each with its end. */
@Internal
public final class ClosureSpans {
  /**
   * The decisions since some time, and each host's last before it, whose closure may reach into it.
   */
  private static final String SINCE =
      "FROM decision WHERE id IN (SELECT id FROM decision WHERE confirmed = 1 AND time >= :since UNION ALL SELECT MAX(id) FROM decision WHERE confirmed = 1 AND time + 0 < :since GROUP BY host)";

  private final Sql sql;

  public ClosureSpans(Tables tables) {
    this.sql = tables.sql;
  }

  /**
   * At least those that reach past some time.
   *
   * @param trimmed whether retention may have removed decisions
   */
  public List<ClosureSpan> since(Instant since, Instant now, boolean trimmed) {
    List<ClosureSpan> spans = new ArrayList<>();
    for (ClosureHistory history : histories(since, now)) {
      history
          .beheaded()
          .filter(span -> trimmed && !requireNonNull(span.end()).time().isBefore(since))
          .ifPresent(spans::add);
      history.paired().forEach(paired -> spans.add(paired.span()));
    }
    return spans;
  }

  /** Copies to the decisions the ends that only the journal of rounds has. */
  void keepEnds(Instant now) {
    for (ClosureHistory history : histories(journalFrom(now), now)) {
      Map<Long, ClosureSpan.@Nullable End> kept = new HashMap<>();
      history.entries().forEach(entry -> kept.put(entry.key(), entry.kept()));
      for (ClosureHistory.Paired paired : history.paired()) {
        ClosureSpan.End end = paired.toKeep();
        if (!Objects.equals(end, kept.get(paired.key()))) {
          sql.execute(
              "UPDATE decision SET ended = ?, ending = ? WHERE id = ?",
              end == null ? null : end.time(),
              end == null ? null : end.how(),
              paired.key());
        }
      }
    }
  }

  private List<ClosureHistory> histories(Instant since, Instant now) {
    Map<String, Instant> period = Map.of("since", since);
    Instant journalFrom = journalFrom(now);
    Instant lastRound =
        sql.find(
                "SELECT time FROM closing_round WHERE time + 0 >= 0 ORDER BY id DESC LIMIT 1",
                row -> Columns.time(row, "time"))
            .orElse(null);
    Map<String, List<ClosureHistory.Sighting>> sightings =
        sql.grouped(
            """
            SELECT s.host, s.closure, s.episode, s.lsf_name, r.time,
              (SELECT b.time FROM closing_round b WHERE b.id < s.round ORDER BY b.id DESC LIMIT 1) AS earlier
            FROM host_situation s LEFT JOIN closing_round r ON r.id = s.round AND r.time >= 0
            WHERE s.host IN (SELECT host %s AND action IN ('close', 'would-close')) ORDER BY s.host, s.round
            """
                .formatted(SINCE),
            Sql.TEXT,
            row -> {
              Instant time = Columns.timeOrNull(row, "time");
              Instant before = row.getLong("earlier") > 0 ? Columns.time(row, "earlier") : time;
              return sighting(row, time == null ? journalFrom : time, time == null ? null : before);
            },
            period);
    Map<String, ClosureHistory.Sighting> present = new HashMap<>();
    Instant latest = lastRound == null ? now : lastRound;
    sql.forEach(
        "SELECT name, closure, episode, lsf_status AS lsf_name FROM host WHERE closure <> 'none' OR episode IS NOT NULL",
        row -> present.put(row.getString(1), sighting(row, latest, lastRound)));
    ClosureHistory.Sighting open =
        new ClosureHistory.Sighting(latest, lastRound, Closure.NONE, false, true);
    List<ClosureHistory> histories = new ArrayList<>();
    sql.grouped(
            "SELECT host, id, time, action, reason, body, incident, ended, ending "
                + SINCE
                + " ORDER BY id",
            Sql.TEXT,
            ClosureSpans::entry,
            period)
        .forEach(
            (host, entries) ->
                histories.add(
                    new ClosureHistory(
                        entries,
                        sightings.getOrDefault(host, List.of()),
                        present.getOrDefault(host, open),
                        journalFrom)));
    return histories;
  }

  private Instant journalFrom(Instant now) {
    return sql.find(
            "SELECT time FROM closing_round WHERE time + 0 >= 0 ORDER BY id LIMIT 1",
            row -> Columns.time(row, "time"))
        .orElse(now);
  }

  private static ClosureHistory.Sighting sighting(
      ResultSet row, Instant time, @Nullable Instant roundBefore) throws SQLException {
    return new ClosureHistory.Sighting(
        time,
        roundBefore,
        Labels.parse(Closure.class, row.getString("closure")),
        Labels.of(Decision.Action.WOULD_CLOSE).equals(row.getString("episode")),
        row.getString("lsf_name") != null);
  }

  private static ClosureHistory.Entry entry(ResultSet row) throws SQLException {
    Decision.Action action = Labels.parse(Decision.Action.class, row.getString("action"));
    Instant ended = Columns.timeOrNull(row, "ended");
    return new ClosureHistory.Entry(
        row.getLong("id"),
        new Decision(
            Columns.time(row, "time"),
            row.getString("host"),
            action,
            row.getString("reason"),
            action == Decision.Action.OPEN || action == Decision.Action.HOLD
                ? List.of()
                : findings(row),
            List.of(),
            row.getObject("incident") == null ? null : row.getLong("incident")),
        ended == null
            ? null
            : new ClosureSpan.End(
                ended, Labels.parse(ClosureSpan.Ending.class, row.getString("ending"))));
  }

  /** A damaged body costs a closure its cause, and not its hours. */
  private static List<Finding> findings(ResultSet row) throws SQLException {
    try {
      return DamagedException.decoding("decision", row, DecisionJson::read).findings();
    } catch (DamagedException e) {
      return List.of();
    }
  }
}
