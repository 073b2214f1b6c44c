package io.bhealth.store;

import static java.util.Objects.requireNonNull;

import io.bhealth.model.Counter;
import io.bhealth.model.Moment;
import io.bhealth.model.Rise;
import io.bhealth.model.json.RiseJson;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Each rise of an error counter, filed under the record that ended its step. */
public final class Rises {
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

  /**
   * As {@link #since}, but going back from each state's newest, it decodes only flaps once a rise
   * has ended before a moment. A noisy host has hundreds a day.
   */
  List<Rise> flapsAndRecent(String host, Instant since, Moment oldest) {
    Set<String> statesPassed = new HashSet<>();
    List<Rise> rises = new ArrayList<>();
    sql.forEach(
        "SELECT state_id, counter, body FROM rise WHERE host = ? AND time >= ? ORDER BY sequence DESC, time DESC",
        row -> {
          String state = requireNonNull(Columns.text(row, "state_id"));
          if (!statesPassed.contains(state)
              || Counter.LINK_DOWNED.equals(Columns.text(row, "counter"))) {
            Rise rise = read(row);
            rises.add(rise);
            if (rise.to().bootId().equals(oldest.bootId())
                && rise.to().since(oldest).isNegative()) {
              statesPassed.add(state);
            }
          }
        },
        host,
        since);
    Collections.reverse(rises);
    return rises;
  }

  public List<Rise> between(String host, Instant after, Instant until) {
    return list("host = ? AND time > ? AND time <= ?", host, after, until);
  }

  /** The rises of the records after one, up to and including another. */
  List<Rise> after(RecordKey key, long lastSequence) {
    return list(
        "host = ? AND state_id = ? AND sequence > ? AND sequence <= ?",
        key.host(),
        key.stateId(),
        key.sequence(),
        lastSequence);
  }

  private void add(RecordKey key, List<Rise> rises, boolean recovered) {
    for (Rise rise : rises) {
      sql.execute(
          "INSERT INTO rise VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
          key.host(),
          key.stateId(),
          key.sequence(),
          recovered,
          rise.to().time(),
          rise.counter(),
          rise.amount(),
          Columns.text(RiseJson.write(rise)));
    }
  }

  static Rise read(ResultSet row) throws SQLException {
    return RiseJson.read(Columns.json(row, "body"));
  }

  private List<Rise> list(String condition, Object... arguments) {
    return sql.list(
        "SELECT body FROM rise WHERE " + condition + " ORDER BY time, sequence, body",
        Rises::read,
        arguments);
  }
}
