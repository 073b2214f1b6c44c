package io.bhealth.store;

import io.bhealth.judge.CounterJudge;
import io.bhealth.judge.Span;
import io.bhealth.model.Counter;
import io.bhealth.model.PortName;
import io.bhealth.model.Rise;
import io.bhealth.model.RunRef;
import io.bhealth.model.json.Json;
import io.bhealth.model.json.RiseJson;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Each rise of an error counter, filed under the record that ended its step. On a crowded host its
 * runs are most of it, so they lie apart. The last two tell whose it is, and whether it is shared.
 */
public final class Rises {
  private static final String BRIEF = "SELECT host, body FROM rise WHERE ";
  private static final String AFTER = BRIEF + RecordRange.MATCHES + " ORDER BY sequence";
  private static final int PAGE = 500;

  /** A host's evidence: of every counter since one time, and of flaps since an earlier one. */
  record Recent(String host, Instant since, Instant flapsSince) {}

  /** One counter in the day before a run. */
  record Before(RecordKey run, Instant start, PortName port, String counter) {}

  private final Sql sql;

  Rises(Sql sql) {
    this.sql = sql;
  }

  public void addReported(RecordKey key, List<Rise> rises) {
    add(key, rises, false);
  }

  /** Adds what was worked out for the gap before a record. */
  public void addRecovered(RecordKey key, List<Rise> rises) {
    add(key, rises, true);
  }

  /** Forgets what was worked out for the gap before a record, because part of it has arrived. */
  public void dropRecovered(RecordKey key) {
    sql.execute("DELETE FROM rise WHERE recovered = 1 AND" + RecordKey.MATCHES, key.arguments());
  }

  public List<Rise> since(String host, Instant since) {
    return list("host = ? AND time >= ?", host, since);
  }

  public List<Rise> between(String host, Instant after, Instant until) {
    return list("host = ? AND time > ? AND time <= ?", host, after, until);
  }

  List<Rise> thatCanClose(String host, Instant after, Instant until) {
    return list(closingBetween(), host, after, until);
  }

  /** The same, of the time just before a stay and just after it. */
  Memo<SampledRuns.Stay, List<Rise>> beside(Duration margin) {
    return Memo.of(
        sql,
        BRIEF + closingBetween() + " UNION ALL " + BRIEF + closingBetween(),
        stay -> {
          Span time = stay.time();
          return new Object[] {
            stay.host(), time.start().minus(margin), time.start(),
            stay.host(), time.end(), time.end().plus(margin)
          };
        },
        Rises::read);
  }

  private static String closingBetween() {
    return "host = ? AND " + canClose() + " AND time > ? AND time <= ?";
  }

  static String canClose() {
    return "counter IN (" + String.join(", ", names(Counter.Role::canClose)) + ")";
  }

  List<Rise> in(RecordRange records) {
    return list(RecordRange.MATCHES, records.arguments());
  }

  /** A closure names the jobs of its rises, so those that can close have all their runs. */
  Memo<Recent, List<Rise>> recent() {
    List<String> closing = names(Counter.Role::canClose);
    List<String> flaps = names(role -> role == Counter.Role.FLAP);
    return Memo.of(
        sql,
        """
        SELECT host, time, sequence, body, CASE WHEN counter IN (%s) THEN whole END AS whole FROM rise WHERE host = ? AND time >= ?
        UNION ALL SELECT host, time, sequence, body, whole FROM rise WHERE host = ? AND counter IN (%s) AND time >= ? AND time + 0 < ?
        ORDER BY time, sequence, body"""
            .formatted(String.join(", ", closing), String.join(", ", flaps)),
        of -> new Object[] {of.host, of.since, of.host, of.flapsSince, of.since},
        Rises::readWhole);
  }

  /** The last such rise, if there is one. */
  Memo<Before, List<Rise>> before() {
    return Memo.of(
        sql,
        BRIEF
            + "host = ? AND counter = ? AND time > ? AND time <= ? AND port = ? AND (state_id <> ? OR sequence <= ?) ORDER BY time DESC LIMIT 1",
        of ->
            new Object[] {
              of.run.host(),
              of.counter,
              of.start.minus(CounterJudge.MEMORY),
              of.start,
              of.port.toString(),
              of.run.stateId(),
              of.run.sequence()
            },
        Rises::read);
  }

  /** The rises of the counters that programs read, whose steps may reach into some time. */
  Memo<SampledRuns.Stay, List<Rise>> periodic() {
    String counters =
        Counter.namesOf(role -> true).stream()
            .filter(Counter::isPeriodic)
            .collect(Collectors.joining("', '", "'", "'"));
    return Memo.of(
        sql,
        BRIEF
            + "host = ? AND counter IN ("
            + counters
            + ") AND time > ? AND time <= ? ORDER BY time",
        stay ->
            new Object[] {
              stay.host(),
              stay.time().start(),
              stay.time().isOpen()
                  ? Span.OPEN
                  : stay.time().end().plus(ObservationRows.LONGEST_WINDOW)
            },
        Rises::read);
  }

  Memo<RecordRange, List<Rise>> firstPages() {
    return Memo.of(sql, AFTER + " LIMIT " + PAGE, RecordRange::arguments, Rises::read);
  }

  /** Hands over the rises of some records a page at a time, given the first. */
  void forEachPage(RecordRange records, List<Rise> firstPage, Consumer<List<Rise>> action) {
    List<Rise> page = new ArrayList<>(firstPage);
    if (page.size() == PAGE) {
      page.clear();
      sql.forEach(
          AFTER,
          row -> {
            page.add(read(row));
            if (page.size() == PAGE) {
              action.accept(List.copyOf(page));
              page.clear();
            }
          },
          records.arguments());
    }
    action.accept(page);
  }

  /** With its last two runs only. */
  static Rise read(ResultSet row) throws SQLException {
    return brief(DamagedException.decoding("rise", row, RiseJson::read));
  }

  static Rise readWhole(ResultSet row) throws SQLException {
    Rise rise = DamagedException.decoding("rise", row, RiseJson::read);
    byte[] whole = row.getBytes("whole");
    return whole == null
        ? rise
        : DamagedException.decoding(
            "rise", row.getString("host"), () -> RiseJson.read(Json.read(whole)));
  }

  private static Rise brief(Rise rise) {
    return rise.runs().size() <= 2
        ? rise
        : rise.withRuns(
            rise.runs().stream()
                .sorted(Comparator.comparingLong(RunRef::sequence))
                .skip(rise.runs().size() - 2)
                .toList());
  }

  private static List<String> names(Predicate<Counter.Role> role) {
    return Counter.namesOf(role).stream().map(name -> "'" + name + "'").toList();
  }

  private void add(RecordKey key, List<Rise> rises, boolean recovered) {
    for (Rise rise : rises) {
      sql.execute(
          "INSERT INTO rise VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
          key.host(),
          key.stateId(),
          key.sequence(),
          recovered,
          rise.to().time(),
          rise.counter(),
          rise.amount(),
          Columns.text(RiseJson.write(brief(rise))),
          rise.port().toString(),
          rise.runs().size() > 2 ? Json.write(RiseJson.write(rise, true)) : null);
    }
  }

  private List<Rise> list(String condition, Object... arguments) {
    return sql.list(
        "SELECT host, body, whole FROM rise WHERE " + condition + " ORDER BY time, sequence, body",
        Rises::readWhole,
        arguments);
  }
}
