package io.bhealth.store;

import io.bhealth.judge.HostRun;
import io.bhealth.judge.PortNotices;
import io.bhealth.model.Batches;
import io.bhealth.model.Delta;
import io.bhealth.model.PortWindow;
import io.bhealth.model.fabric.NoticeReading;
import io.bhealth.model.fabric.NoticeStep;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The rises in adapters' CNPs and marked packets between ibdiagnet's dumps. */
public final class NoticeSteps {
  private static final int GUIDS_A_QUERY = 1_000;

  private final Sql sql;

  NoticeSteps(Sql sql) {
    this.sql = sql;
  }

  /** Whether any dump has held congestion counters. */
  public boolean exist() {
    return sql.exists("SELECT 1 FROM notice_reading LIMIT 1");
  }

  /**
   * For each port GUID that dumps cover, the sum of its steps that overlap a window. A sum has its
   * own window, which reaches outside the one asked for wherever a step with a rise does.
   */
  public Map<String, NoticeStep> during(Collection<String> portGuids, Instant from, Instant to) {
    Map<String, NoticeStep> sums = new HashMap<>();
    for (List<String> guids : Batches.of(portGuids.stream().distinct().toList(), GUIDS_A_QUERY)) {
      sql.forEach(
          "SELECT * FROM notice_step WHERE guid IN (?) AND to_time > ? AND from_time < ? ORDER BY guid, to_time",
          row ->
              sums.merge(
                  row.getString("guid"), trimmed(step(row), from, to), NoticeStep::followedBy),
          guids,
          from,
          to);
    }
    return sums;
  }

  /** What dumps saw at the ports of these runs, while each ran. */
  public List<PortNotices> of(List<HostRun> runs) {
    if (!exist()) {
      return List.of();
    }
    List<PortNotices> notices = new ArrayList<>();
    for (HostRun run : runs) {
      List<String> guids =
          run.ports().stream().flatMap(port -> Stream.ofNullable(port.status().guid())).toList();
      Map<String, NoticeStep> steps = during(guids, run.start(), run.end());
      for (PortWindow port : run.ports()) {
        NoticeStep step = steps.get(port.status().guid());
        if (step != null) {
          notices.add(new PortNotices(run, port, step));
        }
      }
    }
    return notices;
  }

  /** Takes a dump's readings, which are later than all before, and returns their steps. */
  public List<NoticeStep> advance(List<NoticeReading> readings) {
    Map<String, NoticeReading> last = new HashMap<>();
    sql.forEach(
        "SELECT * FROM notice_reading", row -> last.put(row.getString("guid"), reading(row)));
    List<NoticeStep> steps = new ArrayList<>();
    for (NoticeReading reading : readings) {
      NoticeReading earlier = last.remove(reading.portGuid());
      if (earlier != null) {
        steps.add(NoticeStep.between(earlier, reading));
      }
      sql.execute(
          """
                  INSERT INTO notice_reading VALUES (?, ?, ?, ?)
                  ON CONFLICT (guid) DO UPDATE SET time = excluded.time, cleared = excluded.cleared,
                    cnp_ignored = excluded.cnp_ignored, cnp_handled = excluded.cnp_handled,
                    marked_packets = excluded.marked_packets, cnp_sent = excluded.cnp_sent
                  """,
          reading.portGuid(),
          reading.time(),
          reading.cleared(),
          NoticeReading.COUNTERS.stream().map(reading.values()::get).toList());
    }
    steps.forEach(this::add);
    return steps;
  }

  private void add(NoticeStep step) {
    String extend =
        "UPDATE notice_step SET to_time = ? WHERE guid = ? AND to_time = ? AND still = 1";
    if (step.isStill() && sql.update(extend, step.to(), step.portGuid(), step.from()) > 0) {
      return;
    }
    sql.execute(
        "INSERT INTO notice_step VALUES (?, ?, ?, ?, ?, ?)",
        step.portGuid(),
        step.to(),
        step.from(),
        step.isStill(),
        step.deltas().values().stream().anyMatch(Delta::isLowerBound),
        NoticeReading.COUNTERS.stream().map(name -> step.delta(name).amountOrNull()).toList());
  }

  /** What was still for the whole of a step was still for any part of it. */
  private static NoticeStep trimmed(NoticeStep step, Instant from, Instant to) {
    return !step.isStill()
        ? step
        : new NoticeStep(
            step.portGuid(),
            Collections.max(List.of(from, step.from())),
            Collections.min(List.of(to, step.to())),
            step.deltas());
  }

  private static NoticeStep step(ResultSet row) throws SQLException {
    boolean lowerBound = row.getInt("lower_bound") == 1;
    Map<String, Delta> deltas = new LinkedHashMap<>();
    NoticeReading.COUNTERS.forEach(name -> deltas.put(name, Delta.UNKNOWN));
    values(row).forEach((name, amount) -> deltas.put(name, Delta.of(amount, lowerBound)));
    return new NoticeStep(
        row.getString("guid"),
        Columns.time(row, "from_time"),
        Columns.time(row, "to_time"),
        deltas);
  }

  private static NoticeReading reading(ResultSet row) throws SQLException {
    return new NoticeReading(
        row.getString("guid"), Columns.time(row, "time"), values(row), row.getInt("cleared") == 1);
  }

  private static Map<String, Long> values(ResultSet row) throws SQLException {
    Map<String, Long> values = new HashMap<>();
    for (String name : NoticeReading.COUNTERS) {
      long value = row.getLong(name);
      if (!row.wasNull()) {
        values.put(name, value);
      }
    }
    return values;
  }
}
