package io.bhealth.store;

import io.bhealth.congestion.tuning.Change;
import io.bhealth.congestion.tuning.History;
import io.bhealth.congestion.tuning.Step;
import io.bhealth.model.Labels;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The changes made to OpenSM's congestion control. */
public final class TuningChanges {
  private final Handle handle;

  TuningChanges(Handle handle) {
    this.handle = handle;
  }

  public Change intend(
      Instant time,
      Step step,
      Map<String, Integer> before,
      Map<String, Integer> after,
      String reason,
      String by) {
    long id =
        handle
            .select(
                "INSERT INTO tuning_change (time, step, state, old_values, new_values, reason, made_by) VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id",
                time.toEpochMilli(),
                Labels.of(step),
                Labels.of(Change.State.INTENDED),
                write(before),
                write(after),
                reason,
                by)
            .mapTo(long.class)
            .one();
    return new Change(id, time, step, Change.State.INTENDED, before, after, reason, by, null);
  }

  /** Applied, unless there was a problem. */
  public void settle(Change change, Instant time, @Nullable String problem) {
    handle.execute(
        "UPDATE tuning_change SET state = ?, time = ?, problem = ? WHERE id = ?",
        Labels.of(problem == null ? Change.State.APPLIED : Change.State.FAILED),
        time.toEpochMilli(),
        problem,
        change.id());
  }

  public History history() {
    return new History(
        handle
            .select("SELECT * FROM tuning_change ORDER BY id")
            .map(
                (row, unused) ->
                    new Change(
                        row.getLong("id"),
                        Columns.time(row, "time"),
                        Labels.parse(Step.class, row.getString("step")),
                        Labels.parse(Change.State.class, row.getString("state")),
                        read(row.getString("old_values")),
                        read(row.getString("new_values")),
                        row.getString("reason"),
                        row.getString("made_by"),
                        row.getString("problem")))
            .list());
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
