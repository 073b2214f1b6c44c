package io.bhealth.store;

import io.bhealth.model.Internal;
import io.bhealth.model.Labels;
import io.bhealth.model.Symptom;
import io.bhealth.model.Urgency;
import io.bhealth.model.json.Fields;
import io.bhealth.model.json.Json;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The keys that notifications were given, and what each waits for before it is resolved. */
@Internal
public final class NotifiedKeys {
  /** What a key is about, and so what ends it. */
  public enum Kind {
    HOSTS,
    INCIDENTS,
    LINKS
  }

  /**
   * What a key stands for.
   *
   * @param folded whether it stands in for many notifications
   * @param sources the incidents' numbers, or the sweep's time in milliseconds
   * @param title what its resolution calls it
   * @param page the path of its page
   */
  public record Subject(
      Kind kind,
      boolean folded,
      List<Long> sources,
      String title,
      String page,
      @Nullable String host,
      List<String> hosts,
      Symptom.@Nullable Switch at) {}

  /** A key, with how and when it was last raised, and how often its problem has begun. */
  public record Raised(String name, Subject subject, Urgency severity, Instant raised, int times) {}

  private final Sql sql;

  public NotifiedKeys(Tables tables) {
    this.sql = tables.sql;
  }

  public void raise(String name, Subject subject, Urgency severity, Instant now) {
    Map<String, Object> body = new LinkedHashMap<>();
    body.put("severity", Labels.of(severity));
    body.put("sources", subject.sources());
    body.put("title", subject.title());
    body.put("page", subject.page());
    body.put("hosts", subject.hosts());
    Json.putIfPresent(body, "host", subject.host());
    if (subject.at() != null) {
      body.put("switch", subject.at().name());
      body.put("switch_guid", subject.at().guid());
    }
    sql.execute(
        "INSERT INTO notified_key VALUES (?, ?, ?, ?, 1, NULL, ?) ON CONFLICT (name) DO UPDATE SET"
            + " folded = excluded.folded, raised = excluded.raised, resolved = NULL, body = excluded.body,"
            + " times = notified_key.times + CASE WHEN notified_key.resolved IS NULL THEN 0 ELSE 1 END",
        name,
        subject.kind(),
        subject.folded(),
        now,
        Columns.text(body));
  }

  public void resolve(String name, Instant now) {
    sql.execute("UPDATE notified_key SET resolved = ? WHERE name = ?", now, name);
  }

  public List<Raised> unresolved() {
    return list("resolved IS NULL");
  }

  public List<Raised> raisedBetween(Kind kind, Instant from, Instant to) {
    return list("kind = ? AND raised > ? AND raised <= ?", kind, from, to);
  }

  public List<Raised> resolvedSince(Kind kind, Instant since) {
    return list("kind = ? AND resolved > ?", kind, since);
  }

  /** Whether any of a key's incidents has gained a symptom since the key was resolved. */
  public boolean hasGrown(Raised key) {
    return sql.exists(
        "SELECT 1 FROM incident WHERE id IN (?) AND grew > (SELECT resolved FROM notified_key WHERE name = ?)",
        key.subject().sources(),
        key.name());
  }

  /** The key waits for these decisions' hosts. A decision follows its host through a rename. */
  public void await(String name, List<Decisions.Stored> decisions) {
    decisions.forEach(
        one -> sql.execute("UPDATE decision SET notified_key = ? WHERE id = ?", name, one.key()));
  }

  /** The keys that wait for each host, oldest first. */
  public Map<String, List<String>> byAwaitedHost() {
    return sql.grouped(
        "SELECT host, notified_key FROM decision WHERE notified_key IS NOT NULL ORDER BY id",
        Sql.TEXT,
        row -> row.getString("notified_key"));
  }

  /**
   * By host, the last decision that a key waits for, if it has since joined one of these incidents.
   */
  public Map<String, Long> awaitedIn(List<Long> incidents) {
    Map<String, Long> decisions = new HashMap<>();
    sql.forEach(
        "SELECT host, id FROM decision WHERE incident IN (?) AND id IN (SELECT MAX(id) FROM decision WHERE notified_key IS NOT NULL GROUP BY host)",
        row -> decisions.put(row.getString("host"), row.getLong("id")),
        incidents);
    return decisions;
  }

  /** No key waits for these hosts any more. */
  public void release(Collection<String> hosts) {
    sql.execute(
        "UPDATE decision SET notified_key = NULL WHERE notified_key IS NOT NULL AND host IN (?)",
        hosts);
  }

  private List<Raised> list(String condition, Object... values) {
    return DamagedException.skipping(
        sql,
        "SELECT * FROM notified_key WHERE " + condition + " ORDER BY raised, name",
        NotifiedKeys::read,
        values);
  }

  private static Raised read(ResultSet row) throws SQLException {
    Fields body = Columns.json(row, "body");
    return new Raised(
        row.getString("name"),
        new Subject(
            Labels.parse(Kind.class, row.getString("kind")),
            row.getInt("folded") == 1,
            Arrays.stream(body.amounts("sources")).boxed().toList(),
            body.text("title"),
            body.text("page"),
            body.textOrNull("host"),
            body.texts("hosts"),
            body.has("switch")
                ? new Symptom.Switch(body.text("switch_guid"), body.text("switch"))
                : null),
        body.label("severity", Urgency.class),
        Columns.time(row, "raised"),
        row.getInt("times"));
  }
}
