package io.bhealth.store;

import io.bhealth.closing.Coincidence;
import io.bhealth.judge.SharedCauses;
import io.bhealth.judge.Span;
import io.bhealth.model.Internal;
import io.bhealth.model.Labels;
import io.bhealth.model.PortName;
import io.bhealth.model.Sample;
import io.bhealth.model.Symptom;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Hosts' symptoms, and the incidents that some of them belong to. */
@Internal
public final class Incidents {
  /**
   * An incident that nobody has been told of: when it was found, and when it last gained a symptom.
   */
  public record Untold(long id, Instant found, Instant grew) {}

  /** A host's evidence reaches back to this time on its clock. */
  record Recent(String host, Instant since) {}

  private static final String KEY =
      " WHERE host = ? AND port = ? AND seen = ? AND kind = ? AND signal = ?";

  private final Sql sql;
  private final Map<Map.Entry<Long, Instant>, SharedCauses.Progress> progress = new HashMap<>();

  Incidents(Sql sql) {
    this.sql = sql;
  }

  /**
   * How far each sample's date is from its arrival, if its host's clock is known to be to blame.
   */
  public Map<RecordKey, Duration> skewsOf(List<Sample> samples, Instant received) {
    return new Arrivals(sql).skewsOf(samples, received);
  }

  public void add(Symptom symptom, Instant received) {
    Symptom.Switch behind = symptom.behind();
    sql.execute(
        "INSERT INTO symptom VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, NULL, 0, ?) ON CONFLICT DO NOTHING",
        symptom.host(),
        symptom.port().toString(),
        symptom.seen(),
        symptom.kind(),
        symptom.since(),
        symptom.ended(),
        symptom.amount(),
        symptom.inferred(),
        symptom.skew().toMillis(),
        behind == null ? null : behind.guid(),
        behind == null ? null : behind.name(),
        received,
        symptom.signal());
  }

  /** A late record dates better what was inferred for the gap that it falls in. */
  public void dropInferred(String host, Instant taken) {
    sql.execute(
        "DELETE FROM symptom WHERE host = ? AND inferred = 1 AND since < ? AND seen > ?",
        host,
        taken,
        taken);
  }

  /** The hosts with a symptom that has not ended. */
  public List<String> hostsOut() {
    return sql.list("SELECT DISTINCT host FROM symptom WHERE ended IS NULL", Sql.TEXT);
  }

  /**
   * In how many steps of some time before each symptom its port counted errors that are in no
   * incident.
   */
  public Map<Symptom, Long> stepsOfOwnErrorsBefore(List<Symptom> symptoms, Duration time) {
    Map<Symptom, Long> steps = new HashMap<>();
    sql.listEach(
            "SELECT COUNT(*) FROM symptom WHERE host = ? AND port = ? AND seen >= ? AND kind = 'errors' AND incident + 0 IS NULL",
            Set.copyOf(symptoms),
            one -> new Object[] {one.host(), one.port().toString(), one.seen().minus(time)},
            Sql.NUMBER)
        .forEach((symptom, count) -> steps.put(symptom, count.get(0)));
    return steps;
  }

  public List<Symptom> unended(String host) {
    return list("host = ? AND ended + 0 IS NULL", host);
  }

  /** A host's past symptoms are no longer held against it, as after a repair. */
  public void spend(String host) {
    sql.execute("UPDATE symptom SET spent = 1 WHERE host = ? AND ended + 0 IS NOT NULL", host);
  }

  public void end(Symptom symptom, Instant time) {
    sql.execute(
        "UPDATE symptom SET ended = ?" + KEY,
        time,
        symptom.host(),
        symptom.port().toString(),
        symptom.seen(),
        symptom.kind(),
        symptom.signal());
  }

  /**
   * What {@link Coincidence} needs for symptoms that began after some time. A host's clock may be a
   * day wrong.
   */
  public List<Symptom> around(Instant time, boolean spent) {
    Instant day = time.minus(Coincidence.MEMORY);
    Instant lately = time.minus(Coincidence.SAME_INCIDENT);
    return list(
        "(ended IS NULL AND spent = :spent) OR (ended >= :oldest AND ended - skew >= :day AND spent = :spent AND (incident IS NULL OR ended - skew >= :lately OR (kind IN ('flap', 'down')"
            + " AND host IN (SELECT host FROM symptom WHERE ended IS NULL OR (ended >= :oldest AND ended - skew >= :lately)))))",
        Map.of(
            "oldest",
            day.minus(Duration.ofDays(1)),
            "day",
            day,
            "lately",
            lately,
            "spent",
            spent ? 1 : 0));
  }

  /** Starts an incident. Writers take turns, so its number is known at once. */
  public long begin(Instant now) {
    long id = 1 + sql.one("SELECT COALESCE(MAX(id), 0) FROM incident", Sql.NUMBER);
    sql.execute("INSERT INTO incident VALUES (?, ?, ?, 0)", id, now, now);
    return id;
  }

  /**
   * Stores symptoms' incidents. What was decided on them before that was known is part of the
   * incident too.
   */
  public void explain(List<Symptom> symptoms, Instant now) {
    for (Symptom symptom : symptoms) {
      sql.execute(
          "UPDATE symptom SET incident = ?, explained = ?" + KEY,
          symptom.incident(),
          now,
          symptom.host(),
          symptom.port().toString(),
          symptom.seen(),
          symptom.kind(),
          symptom.signal());
    }
    for (Symptom symptom : symptoms) {
      sql.execute(
          "UPDATE decision SET incident = ? WHERE host = ? AND incident + 0 IS NULL AND action <> 'open' AND time >= (SELECT received FROM symptom"
              + KEY
              + " AND received >= ?)",
          symptom.incident(),
          symptom.host(),
          symptom.host(),
          symptom.port().toString(),
          symptom.seen(),
          symptom.kind(),
          symptom.signal(),
          now.minus(Coincidence.SAME_INCIDENT));
    }
    sql.execute(
        "UPDATE incident SET grew = ? WHERE id IN (?)",
        now,
        symptoms.stream().map(Symptom::incident).distinct().toList());
  }

  /** The hosts with new symptoms that are in no incident so far. */
  public List<String> hostsAlone(Instant receivedSince) {
    return sql.list(
        "SELECT DISTINCT host FROM symptom WHERE incident IS NULL AND received >= ?",
        Sql.TEXT,
        receivedSince);
  }

  /**
   * By host, the end of the last step that an incident excuses, on the host's clock. A link that
   * only waited, as all do in a subnet manager's failover, needs no excuse.
   */
  public Map<String, Instant> excusedUntil(Instant since) {
    Map<String, Instant> until = new HashMap<>();
    sql.forEach(
        "SELECT host, MAX(ended + CASE WHEN kind = 'logged' THEN "
            + Symptom.ONE_TROUBLE.toMillis()
            + " ELSE 0 END) FROM symptom WHERE ended >= ? AND incident + 0 IS NOT NULL AND (kind NOT IN ('down', 'init')"
            + " OR EXISTS (SELECT 1 FROM rise WHERE rise.host = symptom.host AND time >= symptom.seen AND time <= symptom.ended AND "
            + Rises.canClose()
            + ")) GROUP BY host",
        row -> until.put(row.getString(1), Instant.ofEpochMilli(row.getLong(2))),
        since);
    return until;
  }

  public List<Untold> untold() {
    return sql.list(
        "SELECT * FROM incident WHERE announced = 0 ORDER BY id",
        row ->
            new Untold(row.getLong("id"), Columns.time(row, "found"), Columns.time(row, "grew")));
  }

  public void markAnnounced(long id) {
    sql.execute("UPDATE incident SET announced = 1 WHERE id = ?", id);
  }

  /** The last so many that went on after some time, oldest first. */
  public List<Long> since(Instant since, int limit) {
    return between(since, Span.OPEN, limit);
  }

  /** The same of those that had begun by some later time. */
  public List<Long> between(Instant since, Instant until, int limit) {
    return sql
        .list(
            "SELECT id FROM incident WHERE EXISTS (SELECT 1 FROM symptom WHERE incident = incident.id AND (ended IS NULL OR ended - skew >= ?))"
                + " AND EXISTS (SELECT 1 FROM symptom WHERE incident = incident.id AND seen - skew <= ?) ORDER BY id DESC LIMIT ?",
            Sql.NUMBER,
            since,
            until,
            limit)
        .stream()
        .sorted()
        .toList();
  }

  public List<Symptom> of(long incident) {
    return list("incident = ?", incident);
  }

  /** A host's symptoms since some time on its clock. */
  public SharedCauses ofHost(String host, Instant since) {
    return causes(recent().get(new Recent(host, since)));
  }

  Memo<Recent, List<Symptom>> recent() {
    return Memo.of(
        sql,
        "SELECT * FROM symptom WHERE host = ? AND COALESCE(ended, ?) >= ? ORDER BY seen, kind, port",
        of -> new Object[] {of.host, of.since, of.since},
        Incidents::read);
  }

  SharedCauses causes(List<Symptom> symptoms) {
    return causes(symptoms, Instant.ofEpochMilli(Long.MAX_VALUE));
  }

  /**
   * As the poller knew them at some time. A symptom's end is taken to have arrived as promptly as
   * its start.
   */
  SharedCauses causesAsOf(String host, Instant since, Instant time) {
    return causes(
        sql.list(
            "SELECT host, port, seen, kind, since, amount, inferred, skew, signal, switch_guid, switch_name, CASE WHEN ended - seen + received <= :time THEN ended END AS ended,"
                + " CASE WHEN explained <= :time THEN incident END AS incident FROM symptom WHERE host = ? AND received <= :time AND COALESCE(ended, :since) >= :since ORDER BY seen, kind, port",
            Incidents::read,
            Map.of("time", time, "since", since),
            host),
        time);
  }

  private SharedCauses causes(List<Symptom> symptoms, Instant asOf) {
    return symptoms.isEmpty()
        ? SharedCauses.NONE
        : new SharedCauses(
            symptoms,
            symptoms.stream()
                .flatMap(symptom -> Stream.ofNullable(symptom.incident()))
                .distinct()
                .collect(
                    Collectors.toMap(
                        id -> id,
                        id ->
                            progress.computeIfAbsent(
                                Map.entry(id, asOf), unused -> progress(id, asOf)))));
  }

  private SharedCauses.Progress progress(long incident, Instant asOf) {
    record Counted(int out, @Nullable Instant back) {}
    Counted counted =
        sql.one(
            "SELECT COUNT(DISTINCT CASE WHEN ended IS NULL OR ended - seen + received > :time THEN host END) AS hosts_out,"
                + " MAX(CASE WHEN ended - seen + received <= :time THEN ended - skew END) AS back FROM symptom WHERE incident = ? AND explained <= :time",
            row -> new Counted(row.getInt("hosts_out"), Columns.timeOrNull(row, "back")),
            Map.of("time", asOf),
            incident);
    List<String> late = counted.back == null ? List.of() : stragglers(incident, counted.back, asOf);
    return new SharedCauses.Progress(
        counted.out >= Coincidence.FEWEST, counted.back, late.size() == 1 ? late.get(0) : null);
  }

  /** Up to two of the hosts that went on logging an incident's fatal line. */
  private List<String> stragglers(long incident, Instant lastTogether, Instant asOf) {
    return sql.list(
        "SELECT DISTINCT s.host FROM symptom s JOIN observation o ON o.host = s.host AND o.time > :late + s.skew AND o.time < s.seen + :trouble"
            + " WHERE s.incident = ? AND s.kind = 'logged' AND o.signal = s.signal AND o.can_close = 1 AND o.received <= :time LIMIT 2",
        Sql.TEXT,
        Map.of(
            "late",
            lastTogether.plus(SharedCauses.STRAGGLING),
            "trouble",
            Symptom.ONE_TROUBLE.toMillis(),
            "time",
            asOf),
        incident);
  }

  private List<Symptom> list(String condition, Object... arguments) {
    return DamagedException.skipping(
        sql,
        "SELECT * FROM symptom WHERE " + condition + " ORDER BY seen, host, port, kind",
        Incidents::read,
        arguments);
  }

  private static Symptom read(ResultSet row) throws SQLException {
    String guid = row.getString("switch_guid");
    String port = row.getString("port");
    return new Symptom(
        row.getString("host"),
        PortName.parse(port).orElseThrow(() -> new IllegalArgumentException("no port: " + port)),
        Labels.parse(Symptom.Kind.class, row.getString("kind")),
        Columns.time(row, "since"),
        Columns.time(row, "seen"),
        Columns.timeOrNull(row, "ended"),
        row.getLong("amount"),
        row.getInt("inferred") == 1,
        Duration.ofMillis(row.getLong("skew")),
        guid == null ? null : new Symptom.Switch(guid, row.getString("switch_name")),
        row.getObject("incident") == null ? null : row.getLong("incident"),
        row.getString("signal"));
  }
}
