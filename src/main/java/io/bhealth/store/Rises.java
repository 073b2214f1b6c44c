package io.bhealth.store;

import static java.util.Objects.requireNonNull;

import io.bhealth.model.Counter;
import io.bhealth.model.Moment;
import io.bhealth.model.Rise;
import io.bhealth.model.json.RiseJson;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jdbi.v3.core.Handle;

/** Each rise of an error counter, filed under the record that ended its step. */
public final class Rises {
  private final Handle handle;

  Rises(Handle handle) {
    this.handle = handle;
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
    handle.execute("DELETE FROM rise WHERE recovered = 1 AND" + RecordKey.MATCHES, key.arguments());
  }

  public List<Rise> since(String host, Instant since) {
    return list("host = ? AND time >= ?", host, since.toEpochMilli());
  }

  /**
   * As {@link #since}, but going back from each state's newest, it decodes only flaps once a rise
   * has ended before a moment. A noisy host has hundreds a day.
   */
  List<Rise> flapsAndRecent(String host, Instant since, Moment oldest) {
    Set<String> statesPassed = new HashSet<>();
    List<Rise> rises = new ArrayList<>();
    Sql.list(
        handle,
        "SELECT state_id, counter, body FROM rise WHERE host = ? AND time >= ? ORDER BY sequence DESC, time DESC",
        row -> {
          String state = requireNonNull(Columns.text(row, "state_id"));
          if (!statesPassed.contains(state)
              || Counter.LINK_DOWNED.equals(Columns.text(row, "counter"))) {
            Rise rise = RiseJson.read(Columns.json(row, "body"));
            rises.add(rise);
            if (rise.to().bootId().equals(oldest.bootId())
                && rise.to().since(oldest).isNegative()) {
              statesPassed.add(state);
            }
          }
          return true;
        },
        host,
        since.toEpochMilli());
    Collections.reverse(rises);
    return rises;
  }

  public List<Rise> between(String host, Instant after, Instant until) {
    return list(
        "host = ? AND time > ? AND time <= ?", host, after.toEpochMilli(), until.toEpochMilli());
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
      handle.execute(
          "INSERT INTO rise VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
          key.host(),
          key.stateId(),
          key.sequence(),
          Columns.flag(recovered),
          rise.to().time().toEpochMilli(),
          rise.counter(),
          rise.amount(),
          Columns.text(RiseJson.write(rise)));
    }
  }

  private List<Rise> list(String condition, Object... arguments) {
    return Sql.list(
        handle,
        "SELECT body FROM rise WHERE " + condition + " ORDER BY time, sequence, body",
        row -> RiseJson.read(Columns.json(row, "body")),
        arguments);
  }
}
