package io.bhealth.store;

import io.bhealth.judge.Gap;
import io.bhealth.judge.Guest;
import io.bhealth.judge.Sampling;
import io.bhealth.judge.Span;
import io.bhealth.model.Internal;
import io.bhealth.model.JobId;
import io.bhealth.model.Labels;
import io.bhealth.model.RunWindow;
import io.bhealth.model.json.RunWindowJson;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The jobs' times on hosts whose hooks did not record all of them. */
@Internal
public final class SampledRuns {
  /** A record that is dated up to {@code awaits} may change it. */
  record Row(Sampling sampling, Instant awaits) {}

  /** A row as it is stored. Its gap is known only by host, kind and time. */
  record Stored(
      String host,
      Span time,
      Gap.Kind kind,
      Instant awaits,
      Sampling.Reach reach,
      @Nullable Instant rebooted,
      @Nullable RunWindow window) {
    boolean isOf(Gap gap) {
      return host.equals(gap.host()) && time.start().equals(gap.time().start());
    }

    Row as(Gap gap) {
      return new Row(new Sampling(gap, window, reach, rebooted, Sampling.Detail.NONE), awaits);
    }
  }

  /** A job's rows as they were read, and as they are to be. */
  record Revision(long job, List<Stored> old, List<Row> rows) {}

  /** Some job's time on a host. */
  record Stay(long job, String host, Span time) {}

  /** A run that its host still takes for open, and when it was over. */
  record Ghost(JobId job, long sequence, Instant over) {}

  private record Wait(long job, String host, boolean running, Instant awaits) {}

  private static final String OVERDUE = "reach = 'awaited' AND until < ?";

  private final Tables tables;
  private final Sql sql;

  SampledRuns(Tables tables) {
    this.tables = tables;
    this.sql = tables.sql;
  }

  boolean exist() {
    return sql.exists("SELECT 1 FROM sampled_run LIMIT 1");
  }

  Memo<Long, List<Stored>> ofJobs() {
    return Memo.of(
        sql,
        "SELECT * FROM sampled_run WHERE job = ?",
        job -> new Object[] {job},
        SampledRuns::read);
  }

  /** The other jobs that were there without the host's knowing. */
  Memo<Stay, List<Guest>> guests() {
    return Memo.of(
        sql,
        "SELECT job_id, job_index, since, until FROM sampled_run JOIN job ON job.id = sampled_run.job WHERE host = ? AND until > ? AND since < ? AND job <> ? AND kind <> 'no-end'",
        stay -> new Object[] {stay.host, stay.time.start(), stay.time.end(), stay.job},
        row ->
            new Guest(
                jobId(row), new Span(Columns.time(row, "since"), Columns.time(row, "until"))));
  }

  /** By host. */
  Memo<String, List<Ghost>> ghosts() {
    return Memo.of(
        sql,
        "SELECT job_id, job_index, run.sequence, until FROM sampled_run s JOIN job ON job.id = s.job JOIN run ON run.job = s.job AND run.host = s.host AND run.time = s.since WHERE s.host = ? AND kind = 'no-end'",
        host -> new Object[] {host},
        row -> new Ghost(jobId(row), row.getLong("sequence"), Columns.time(row, "until")));
  }

  /** The jobs that were over on a host by some time, though no hook told it so. */
  public Set<JobId> overBy(String host, Instant time) {
    return ghosts().get(host).stream()
        .filter(ghost -> !ghost.over.isAfter(time))
        .map(Ghost::job)
        .collect(Collectors.toSet());
  }

  /** A job's neighbours are judged again if its times have changed. They may be among these. */
  void put(List<Revision> revisions) {
    Map<Long, Map<String, Instant>> moved = new LinkedHashMap<>();
    revisions.forEach(one -> moved.put(one.job, replace(one.job, one.old, one.rows)));
    moved.values().removeIf(Map::isEmpty);
    moved.forEach(
        (job, hosts) ->
            tables
                .jobs()
                .markStaleSince(Collections.min(hosts.values()), hosts.keySet(), false, job));
  }

  /** Returns the hosts where the job's time has changed, each with the earliest change. */
  private Map<String, Instant> replace(long job, List<Stored> old, List<Row> rows) {
    sql.execute("DELETE FROM sampled_run WHERE job = ?", job);
    Map<Map.Entry<String, Instant>, Instant> ends = new HashMap<>();
    old.forEach(row -> ends.put(Map.entry(row.host, row.time.start()), row.time.end()));
    Map<String, Instant> moved = new HashMap<>();
    BinaryOperator<Instant> earlier = BinaryOperator.minBy(Comparator.naturalOrder());
    for (Row row : rows) {
      Gap gap = row.sampling.gap();
      RunWindow window = row.sampling.window();
      sql.execute(
          "INSERT INTO sampled_run VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
          job,
          gap.host(),
          gap.time().start(),
          gap.overBy(),
          gap.kind(),
          gap.running() && window != null,
          row.awaits,
          row.sampling.reach(),
          row.sampling.rebooted(),
          window == null ? null : Columns.deflated(RunWindowJson.writeBriefly(window)));
      Instant was = ends.remove(Map.entry(gap.host(), gap.time().start()));
      if (!gap.overBy().equals(was)) {
        moved.merge(
            gap.host(),
            was == null ? gap.time().start() : earlier.apply(was, gap.overBy()),
            earlier);
      }
    }
    ends.keySet().forEach(gone -> moved.merge(gone.getKey(), gone.getValue(), earlier));
    return moved;
  }

  /** Whether a sample is still awaited for a job that ended before some time. */
  public boolean anyOverdue(Instant endedBefore) {
    return sql.exists("SELECT 1 FROM sampled_run WHERE " + OVERDUE + " LIMIT 1", endedBefore);
  }

  public void giveUpOverdue(Instant endedBefore) {
    sql.execute(
        "UPDATE job SET stale = stale + 1 WHERE id IN (SELECT job FROM sampled_run WHERE "
            + OVERDUE
            + ")",
        endedBefore);
    sql.execute("UPDATE sampled_run SET reach = 'silent' WHERE " + OVERDUE, endedBefore);
  }

  /**
   * Has the jobs judged again that some records bear on. One that still runs waits for news.
   *
   * @param earliest by host, the date of the first of them
   * @param withNews the hosts that have a finding, or whose links have changed
   */
  public void markStale(Map<String, Instant> earliest, Set<String> withNews) {
    if (earliest.isEmpty()) {
      return;
    }
    List<Long> jobs =
        sql
            .list(
                "SELECT job, host, running, awaits FROM sampled_run WHERE host IN (?) AND awaits >= ?",
                row ->
                    new Wait(
                        row.getLong("job"),
                        row.getString("host"),
                        row.getInt("running") == 1,
                        Columns.time(row, "awaits")),
                earliest.keySet(),
                Collections.min(earliest.values()))
            .stream()
            .filter(
                wait ->
                    wait.running
                        ? withNews.contains(wait.host)
                        : !earliest.getOrDefault(wait.host, Span.OPEN).isAfter(wait.awaits))
            .map(Wait::job)
            .distinct()
            .toList();
    if (!jobs.isEmpty()) {
      sql.execute("UPDATE job SET stale = stale + 1 WHERE id IN (?)", jobs);
    }
  }

  private static JobId jobId(ResultSet row) throws SQLException {
    return new JobId(row.getLong("job_id"), row.getInt("job_index"));
  }

  private static Stored read(ResultSet row) throws SQLException {
    String host = row.getString("host");
    byte[] body = row.getBytes("body");
    return new Stored(
        host,
        new Span(Columns.time(row, "since"), Columns.time(row, "until")),
        Labels.parse(Gap.Kind.class, row.getString("kind")),
        Columns.time(row, "awaits"),
        Labels.parse(Sampling.Reach.class, row.getString("reach")),
        Columns.timeOrNull(row, "rebooted"),
        body == null
            ? null
            : DamagedException.decoding(
                "run", host, () -> RunWindowJson.read(Columns.inflated(body))));
  }
}
