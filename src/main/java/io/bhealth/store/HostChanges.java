package io.bhealth.store;

import io.bhealth.model.HostChange;
import io.bhealth.model.Internal;
import io.bhealth.model.Labels;
import io.bhealth.model.PortName;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Hosts' reboots, and the changes of their adapters and cables. */
@Internal
public final class HostChanges {
  private final Sql sql;

  HostChanges(Sql sql) {
    this.sql = sql;
  }

  /** The key is that of the record that showed it, unless a sweep did. */
  public void add(String host, HostChange change, @Nullable RecordKey key) {
    sql.execute(
        "INSERT INTO host_change VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        host,
        change.time(),
        change.kind(),
        Objects.toString(change.port(), null),
        change.from(),
        change.to(),
        key == null ? null : key.stateId(),
        key == null ? null : key.sequence());
  }

  /** Forgets what a record was taken to have changed, because one before it has arrived. */
  public void drop(RecordKey key) {
    sql.execute("DELETE FROM host_change WHERE" + RecordKey.MATCHES, key.arguments());
  }

  /** Oldest first. */
  public List<HostChange> since(String host, Instant since) {
    return DamagedException.skipping(
        sql,
        "SELECT * FROM host_change WHERE host = ? AND time >= ? ORDER BY time, port NULLS FIRST, kind",
        row ->
            new HostChange(
                Columns.time(row, "time"),
                Labels.parse(HostChange.Kind.class, row.getString("kind")),
                Optional.ofNullable(row.getString("port")).flatMap(PortName::parse).orElse(null),
                row.getString("was"),
                row.getString("became")),
        host,
        since);
  }
}
