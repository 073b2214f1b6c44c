package io.bhealth.store;

import io.bhealth.model.Destination;
import io.bhealth.model.Internal;
import io.bhealth.model.Labels;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The notifications that wait for each destination, and how the destinations have fared. */
@Internal
public final class Notifications {
  /** One notification for one destination. */
  public record Waiting(
      long id, Destination destination, String key, Instant queued, Instant due, int tries) {}

  /** A failed try. The problem is one printable line, with no secret in it. */
  public record Failure(Instant time, String problem) {}

  /**
   * How a destination stands. The totals are since the store was made.
   *
   * @param since when the oldest that waits was queued; null if none waits
   * @param lastFailure it stays after the destination works again
   */
  public record Queue(
      Destination destination,
      long waiting,
      @Nullable Instant since,
      @Nullable Failure lastFailure,
      long delivered,
      long failed,
      long dropped) {
    public static Queue unused(Destination destination) {
      return new Queue(destination, 0, null, null, 0, 0, 0);
    }
  }

  private static final String WAITING =
      "SELECT id, destination, notified_key, queued, due, tries FROM notification WHERE ";

  private final Sql sql;

  public Notifications(Tables tables) {
    this.sql = tables.sql;
  }

  /** Every destination that was ever given a notification. */
  public List<Queue> queues() {
    return sql.list(
        "SELECT d.*, (SELECT COUNT(*) FROM notification WHERE destination = d.name) AS waiting,"
            + " (SELECT MIN(queued) FROM notification WHERE destination = d.name) AS since FROM notify_destination d ORDER BY name",
        row ->
            new Queue(
                Labels.parse(Destination.class, row.getString("name")),
                row.getLong("waiting"),
                Columns.timeOrNull(row, "since"),
                row.getString("failure") == null
                    ? null
                    : new Failure(Columns.time(row, "failure_time"), row.getString("failure")),
                row.getLong("delivered"),
                row.getLong("failed"),
                row.getLong("dropped")));
  }

  /** The same of just these, whether used or not. */
  public List<Queue> queues(List<Destination> destinations) {
    Map<Destination, Queue> used =
        queues().stream().collect(Collectors.toMap(Queue::destination, queue -> queue));
    return destinations.stream().map(one -> used.getOrDefault(one, Queue.unused(one))).toList();
  }

  public void add(Destination destination, String key, Map<String, Object> json, Instant now) {
    sql.execute(
        "INSERT INTO notify_destination (name) VALUES (?) ON CONFLICT DO NOTHING", destination);
    sql.execute(
        "INSERT INTO notification (destination, notified_key, queued, due, tries, body) VALUES (?, ?, ?, ?, 0, ?)",
        destination,
        key,
        now,
        now,
        Columns.text(json));
  }

  /** The oldest of each key, oldest first. */
  public List<Waiting> firstOfEachKey(Destination destination) {
    return sql.list(
        WAITING
            + "id IN (SELECT MIN(id) FROM notification WHERE destination = ? GROUP BY notified_key) ORDER BY id",
        Notifications::read,
        destination);
  }

  /** The newest of those that wait behind one. */
  public Optional<Waiting> lastBehind(Waiting first) {
    return sql.find(
        WAITING + "destination = ? AND notified_key = ? AND id > ? ORDER BY id DESC LIMIT 1",
        Notifications::read,
        first.destination(),
        first.key(),
        first.id());
  }

  /** Its JSON. Empty if it has been dropped meanwhile. */
  public Optional<String> body(Waiting one) {
    return sql.find("SELECT body FROM notification WHERE id = ?", Sql.TEXT, one.id());
  }

  /** Any of its key that it has passed are dropped, since they would now arrive out of order. */
  public void markDelivered(Waiting one) {
    sql.execute("DELETE FROM notification WHERE id = ?", one.id());
    dropUpTo(one);
    sql.execute(
        "UPDATE notify_destination SET delivered = delivered + 1 WHERE name = ?",
        one.destination());
  }

  public void markFailed(Waiting one, Failure failure, Instant nextTry) {
    sql.execute(
        "UPDATE notification SET tries = tries + 1, due = ? WHERE id = ?", nextTry, one.id());
    sql.execute(
        "UPDATE notify_destination SET failed = failed + 1, failure_time = ?, failure = ? WHERE name = ?",
        failure.time(),
        failure.problem(),
        one.destination());
  }

  /** Gives up on one, and on those of its key that came before it. Says how many they were. */
  public int dropUpTo(Waiting one) {
    return drop(one.destination(), "notified_key = ? AND id <= ?", one.key(), one.id());
  }

  /** Gives up on the oldest until no more than so many wait. Says how many they were. */
  public int keepNewest(Destination destination, int most) {
    return drop(
        destination,
        "id NOT IN (SELECT id FROM notification WHERE destination = ? ORDER BY id DESC LIMIT ?)",
        destination,
        most);
  }

  private int drop(Destination destination, String condition, Object first, Object second) {
    int dropped =
        sql.update(
            "DELETE FROM notification WHERE destination = ? AND " + condition,
            destination,
            first,
            second);
    if (dropped > 0) {
      sql.execute(
          "UPDATE notify_destination SET dropped = dropped + ? WHERE name = ?",
          dropped,
          destination);
    }
    return dropped;
  }

  private static Waiting read(ResultSet row) throws SQLException {
    return new Waiting(
        row.getLong("id"),
        Labels.parse(Destination.class, row.getString("destination")),
        row.getString("notified_key"),
        Columns.time(row, "queued"),
        Columns.time(row, "due"),
        row.getInt("tries"));
  }
}
