package io.bhealth.store;

import io.bhealth.model.fabric.Forwarding;
import io.bhealth.model.fabric.Sweep;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The sweeps of the fabric, and their forwarding tables. There are two series, the live one and the
 * one imported from dumps. Ids rise with time within each. What takes an id, a name or a row works
 * on both, and the rest on this object's series.
 */
public final class Sweeps {
  private final Sql sql;
  private final boolean imported;

  Sweeps(Sql sql, boolean imported) {
    this.imported = imported;
    this.sql = sql;
  }

  public SweepRow add(
      Sweep sweep, Forwarding forwarding, @Nullable String name, @Nullable String load) {
    long id =
        sql.one(
            "INSERT INTO sweep (time, name, load, partial, port_count, forwarding, imported) VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id",
            Sql.NUMBER,
            sweep.time(),
            name,
            load,
            !sweep.problems().isEmpty(),
            sweep.ports().size(),
            forwarding.tables().isEmpty() ? null : add(forwarding),
            imported);
    sql.execute("INSERT INTO sweep_body VALUES (?, ?)", id, SweepCodec.write(sweep));
    return find(id).orElseThrow();
  }

  /** Stores a sweep again, once its ports have been cleared. */
  public void replace(SweepRow row, Sweep sweep) {
    sql.execute(
        "UPDATE sweep_body SET body = ? WHERE sweep = ?", SweepCodec.write(sweep), row.id());
  }

  /** Notes how long the tools took. */
  public void setLength(SweepRow row, Duration length) {
    sql.execute("UPDATE sweep SET length = ? WHERE id = ?", length.toMillis(), row.id());
  }

  public Optional<Duration> lengthOf(SweepRow row) {
    return sql.find(
            "SELECT length FROM sweep WHERE id = ? AND length IS NOT NULL", Sql.NUMBER, row.id())
        .map(Duration::ofMillis);
  }

  public Optional<SweepRow> find(long id) {
    return list("id = ?", id).stream().findFirst();
  }

  /** The latest sweep with a name. */
  public Optional<SweepRow> named(String name) {
    return list("name = ? ORDER BY id DESC LIMIT 1", name).stream().findFirst();
  }

  /** Latest first. */
  public List<SweepRow> latest(int limit) {
    return list("imported = ? ORDER BY id DESC LIMIT ?", imported, limit);
  }

  /** Latest first, live and imported alike. */
  public List<SweepRow> latestOfBothSeries(int limit) {
    return list("1 = 1 ORDER BY id DESC LIMIT ?", limit);
  }

  public Optional<SweepRow> before(SweepRow row) {
    return list("imported = ? AND id < ? ORDER BY id DESC LIMIT 1", row.imported(), row.id())
        .stream()
        .findFirst();
  }

  /**
   * The sweeps in a window, with the last one before it and the first one after it; oldest first.
   */
  public List<SweepRow> around(Instant from, Instant to) {
    return list(
        """
        imported = %1$d
        AND time >= COALESCE((SELECT MAX(time) FROM sweep WHERE imported = %1$d AND time <= :from), 0)
        AND time <= COALESCE((SELECT MIN(time) FROM sweep WHERE imported = %1$d AND time >= :to), :to)
        ORDER BY id
        """
            .formatted(imported ? 1 : 0),
        Map.of("from", from, "to", to));
  }

  /** Never an imported one: what is not examined can close no host. */
  public Optional<SweepRow> nextToExamine() {
    return list(
            "imported = 0 AND id > COALESCE((SELECT id FROM sweep WHERE examined = 1 ORDER BY id DESC LIMIT 1), 0) ORDER BY id LIMIT 1")
        .stream()
        .findFirst();
  }

  public Optional<SweepRow> lastExamined() {
    return list("examined = 1 ORDER BY id DESC LIMIT 1").stream().findFirst();
  }

  public void markExamined(SweepRow row) {
    sql.execute("UPDATE sweep SET examined = 1 WHERE id = ?", row.id());
  }

  public Sweep load(SweepRow row) {
    return SweepCodec.read(body(row), true);
  }

  /** The sweep without its counters, which is quicker. */
  public Sweep topology(SweepRow row) {
    return SweepCodec.read(body(row), false);
  }

  /** The GUIDs of the switches that restarted between two sweeps, however many lie between. */
  public Set<String> restartedBetween(SweepRow from, SweepRow to) {
    Set<String> restarted = new HashSet<>();
    list("imported = ? AND id > ? AND id <= ?", to.imported(), from.id(), to.id())
        .forEach(row -> restarted.addAll(SweepCodec.readRestarted(body(row))));
    return restarted;
  }

  public Forwarding forwarding(SweepRow row) {
    return row.forwarding() == null
        ? Forwarding.NONE
        : SweepCodec.readForwarding(
            sql.one("SELECT body FROM forwarding WHERE digest = ?", Sql.BYTES, row.forwarding()));
  }

  private byte[] body(SweepRow row) {
    return sql.one("SELECT body FROM sweep_body WHERE sweep = ?", Sql.BYTES, row.id());
  }

  private String add(Forwarding forwarding) {
    byte[] body = SweepCodec.write(forwarding);
    try {
      String digest = HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(body));
      sql.execute(
          "INSERT INTO forwarding VALUES (?, ?) ON CONFLICT (digest) DO NOTHING", digest, body);
      return digest;
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  private List<SweepRow> list(String condition, Object... arguments) {
    return sql.list(
        "SELECT * FROM sweep WHERE " + condition,
        row ->
            new SweepRow(
                row.getLong("id"),
                Columns.time(row, "time"),
                row.getString("name"),
                row.getString("load"),
                row.getInt("partial") == 1,
                row.getInt("port_count"),
                row.getString("forwarding"),
                row.getInt("imported") == 1),
        arguments);
  }
}
