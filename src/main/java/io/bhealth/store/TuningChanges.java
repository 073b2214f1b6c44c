package io.bhealth.store;

import io.bhealth.congestion.tuning.Change;
import io.bhealth.congestion.tuning.History;
import io.bhealth.congestion.tuning.Step;
import io.bhealth.model.Internal;
import io.bhealth.model.Labels;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The changes made to OpenSM's congestion control. */
public final class TuningChanges {
  private final Sql sql;

  TuningChanges(Sql sql) {
    this.sql = sql;
  }

  public Change intend(
      Instant time,
      Step step,
      Map<String, Integer> before,
      Map<String, Integer> after,
      String reason,
      String by) {
    return intend(time, step, before, after, reason, by, null);
  }

  @Internal
  public Change intend(
      Instant time,
      Step step,
      Map<String, Integer> before,
      Map<String, Integer> after,
      String reason,
      String by,
      @Nullable Double gbps) {
    long id =
        sql.one(
            "INSERT INTO tuning_change (time, step, state, old_values, new_values, reason, made_by, gbps) VALUES (?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
            Sql.NUMBER,
            time,
            step,
            Change.State.INTENDED,
            write(before),
            write(after),
            reason,
            by,
            gbps);
    return new Change(id, time, step, Change.State.INTENDED, before, after, reason, by, null, gbps);
  }

  /** Applied, unless there was a problem. */
  public void settle(Change change, Instant time, @Nullable String problem) {
    settle(change, time, problem == null ? Change.State.APPLIED : Change.State.FAILED, problem);
  }

  @Internal
  public void settle(Change change, Instant time, Change.State state, @Nullable String problem) {
    sql.execute(
        "UPDATE tuning_change SET state = ?, time = ?, problem = ? WHERE id = ?",
        state,
        time,
        problem,
        change.id());
  }

  public History history() {
    return new History(
        sql.list(
            "SELECT * FROM tuning_change ORDER BY id",
            row ->
                new Change(
                    row.getLong("id"),
                    Columns.time(row, "time"),
                    Labels.parse(Step.class, row.getString("step")),
                    Labels.parse(Change.State.class, row.getString("state")),
                    read(row.getString("old_values")),
                    read(row.getString("new_values")),
                    row.getString("reason"),
                    row.getString("made_by"),
                    row.getString("problem"),
                    row.getObject("gbps") == null ? null : row.getDouble("gbps"))));
  }

  private static String write(Map<String, Integer> values) {
    return values.entrySet().stream()
        .map(value -> value.getKey() + " " + value.getValue())
        .collect(Collectors.joining("\n"));
  }

  private static Map<String, Integer> read(String lines) {
    Map<String, Integer> values = new LinkedHashMap<>();
    for (String line : lines.lines().toList()) {
      int blank = line.lastIndexOf(' ');
      values.put(line.substring(0, blank), Integer.parseInt(line.substring(blank + 1)));
    }
    return values;
  }
}
