package io.bhealth.store;

import io.bhealth.closing.ClosureNote;
import io.bhealth.model.Internal;
import io.bhealth.model.json.Fields;
import io.bhealth.model.json.FindingJson;
import io.bhealth.model.json.Json;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** Each host's {@link ClosureNote}. One that is damaged is lost, and nothing with it. */
@Internal
public final class ClosureNotes {
  private final Sql sql;

  ClosureNotes(Sql sql) {
    this.sql = sql;
  }

  public Map<String, ClosureNote> all() {
    Map<String, ClosureNote> notes = new HashMap<>();
    sql.forEach(
        "SELECT host, body FROM closure_note", row -> notes.put(row.getString("host"), read(row)));
    return notes;
  }

  public ClosureNote of(String host) {
    return sql.find("SELECT body FROM closure_note WHERE host = ?", ClosureNotes::read, host)
        .orElse(ClosureNote.NONE);
  }

  public void put(String host, ClosureNote note) {
    sql.execute("DELETE FROM closure_note WHERE host = ?", host);
    if (!note.equals(ClosureNote.NONE)) {
      Map<String, Object> json = new LinkedHashMap<>();
      Json.putIfPresent(json, "lsf_event", note.lsfEvent());
      if (note.obstacle() != null) {
        json.put("obstacle", note.obstacle().text());
        json.put("unclosable", note.obstacle().unclosable());
      }
      Json.putIfPresent(json, "unseen", Json.list(note.unseen(), FindingJson::write));
      Json.putIfPresent(json, "overlooked", Json.list(note.overlooked(), FindingJson::write));
      if (note.reopening() != null) {
        json.put("reopens", note.reopening().automatic());
        json.put("verify_ms", note.reopening().verifyFor().toMillis());
      }
      if (note.theirs() != null) {
        json.put("theirs_ms", note.theirs().seen().toEpochMilli());
        json.put("their_comment", note.theirs().comment());
      }
      json.put("opened_ms", note.opened().toEpochMilli());
      sql.execute("INSERT INTO closure_note VALUES (?, ?)", host, Columns.text(json));
    }
  }

  private static ClosureNote read(ResultSet row) throws SQLException {
    try {
      Fields json = Columns.json(row, "body");
      return new ClosureNote(
          json.textOrNull("lsf_event"),
          json.has("obstacle")
              ? new ClosureNote.Obstacle(json.text("obstacle"), json.flag("unclosable"))
              : null,
          json.list("unseen", FindingJson::read),
          json.list("overlooked", FindingJson::read),
          json.time("opened_ms"),
          json.has("verify_ms")
              ? new ClosureNote.Reopening(json.flag("reopens"), json.millis("verify_ms"))
              : null,
          json.has("theirs_ms")
              ? new ClosureNote.Theirs(json.time("theirs_ms"), json.text("their_comment"))
              : null);
    } catch (IllegalArgumentException damaged) {
      return ClosureNote.NONE;
    }
  }
}
