package io.bhealth.store;

import io.bhealth.model.Link;
import io.bhealth.model.LinkChange;
import io.bhealth.model.PortName;
import io.bhealth.model.json.Fields;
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

  /** The changes in the records after one, up to and including another. */
  List<LinkChange> after(RecordKey key, long lastSequence) {
    return list(
        "host = ? AND state_id = ? AND sequence > ? AND sequence <= ? ORDER BY sequence, port",
        key.host(),
        key.stateId(),
        key.sequence(),
        lastSequence);
  }

  private List<LinkChange> list(String condition, Object... arguments) {
    return sql.list(
        "SELECT port, body FROM link_change WHERE " + condition, LinkChanges::read, arguments);
  }

  static LinkChange read(ResultSet row) throws SQLException {
    Fields body = Columns.json(row, "body");
    return new LinkChange(
        PortName.parse(row.getString("port")).orElseThrow(),
        LinkJson.read(body.object("from")),
        LinkJson.read(body.object("to")),
        MomentJson.read(body.object("at")));
  }
}
