package io.bhealth.store;

import io.bhealth.model.Internal;
import io.bhealth.model.Link;
import io.bhealth.model.LinkChange;
import io.bhealth.model.PortName;
import io.bhealth.model.json.LinkJson;
import io.bhealth.model.json.MomentJson;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Each change of a link's state, rate or width. */
public final class LinkChanges {
  private final Sql sql;

  LinkChanges(Sql sql) {
    this.sql = sql;
  }

  public void add(RecordKey key, LinkChange change) {
    Map<String, Object> body =
        Map.of(
            "from",
            LinkJson.write(change.from()),
            "to",
            LinkJson.write(change.to()),
            "at",
            MomentJson.write(change.at()));
    sql.execute(
        "INSERT INTO link_change VALUES (?, ?, ?, ?, ?, ?)",
        key.host(),
        change.port().toString(),
        key.stateId(),
        key.sequence(),
        change.at().time(),
        Columns.text(body));
  }

  /** Oldest first. */
  public List<LinkChange> since(String host, Instant since) {
    return list("host = ? AND time >= ? ORDER BY time, sequence, port", host, since);
  }

  /** How a link was last seen up to some time. */
  public Link lastKnown(String host, PortName port, Instant until) {
    return list(
            "host = ? AND time <= ? AND port = ? ORDER BY time DESC, sequence DESC LIMIT 1",
            host,
            until,
            port.toString())
        .stream()
        .map(LinkChange::to)
        .findFirst()
        .orElse(Link.UNKNOWN);
  }

  /** Forgets what a record was taken to have changed, because one before it has arrived. */
  @Internal
  public void drop(RecordKey key) {
    sql.execute("DELETE FROM link_change WHERE" + RecordKey.MATCHES, key.arguments());
  }

  Memo<RecordRange, List<LinkChange>> byRecords() {
    return Memo.of(
        sql,
        "SELECT host, port, body FROM link_change WHERE "
            + RecordRange.MATCHES
            + " ORDER BY sequence, port",
        RecordRange::arguments,
        LinkChanges::read);
  }

  private List<LinkChange> list(String condition, Object... arguments) {
    return sql.list(
        "SELECT host, port, body FROM link_change WHERE " + condition,
        LinkChanges::read,
        arguments);
  }

  static LinkChange read(ResultSet row) throws SQLException {
    String port = row.getString("port");
    return DamagedException.decoding(
        "link change",
        row,
        body ->
            new LinkChange(
                PortName.parse(port).orElseThrow(),
                LinkJson.read(body.object("from")),
                LinkJson.read(body.object("to")),
                MomentJson.read(body.object("at"))));
  }
}
