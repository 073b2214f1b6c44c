package io.bhealth.store;

import io.bhealth.model.Internal;
import io.bhealth.model.OpenRequest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Each host's latest request to be opened, and the poller's answer. */
@Internal
public final class OpenRequests {
  private final Sql sql;

  public OpenRequests(Tables tables) {
    this.sql = tables.sql;
  }

  public void add(OpenRequest request) {
    sql.execute("DELETE FROM open_request WHERE host = ?", request.host());
    sql.execute(
        "INSERT INTO open_request VALUES (?, ?, ?, ?, NULL)",
        request.host(),
        request.time(),
        request.author(),
        request.reason());
  }

  public List<OpenRequest> waiting() {
    return sql.list(
        "SELECT * FROM open_request WHERE answer IS NULL",
        row ->
            new OpenRequest(
                row.getString("host"),
                Columns.time(row, "time"),
                row.getString("author"),
                row.getString("reason")));
  }

  /** {@code refusal} is empty if the host is open. */
  public void answer(OpenRequest request, String refusal) {
    sql.execute(
        "UPDATE open_request SET answer = ? WHERE host = ? AND time = ?",
        refusal,
        request.host(),
        request.time());
  }

  /** By host, of those that have one. */
  public Map<String, String> answers(List<String> hosts) {
    Map<String, String> answers = new HashMap<>();
    sql.forEach(
        "SELECT host, answer FROM open_request WHERE answer IS NOT NULL AND host IN (?)",
        row -> answers.put(row.getString(1), row.getString(2)),
        hosts);
    return answers;
  }
}
