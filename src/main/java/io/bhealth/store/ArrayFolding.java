package io.bhealth.store;

import static java.util.Objects.requireNonNull;

import io.bhealth.model.JobId;
import io.bhealth.model.Labels;
import io.bhealth.model.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Lists jobs with each array in one row, at the place of its latest element. It reads a few columns
 * of as many jobs as the rows need, and the rest only of those that are shown.
 */
final class ArrayFolding {
  /** Ids wrap. After a longer pause between elements, an id is taken for another array's. */
  private static final Duration LONGEST_PAUSE = Duration.ofDays(7);

  private static final int MOST_AT_ONCE = 5_000;

  private record Entry(
      long key,
      JobId id,
      @Nullable String owner,
      Verdict verdict,
      boolean running,
      Instant start,
      Instant end) {}

  /** One job, or an array's elements by index, gathered latest first. */
  private static final class Row {
    final Map<Integer, Entry> entries = new LinkedHashMap<>();
    final JobId id;
    @Nullable String owner;
    Instant earliest;

    Row(Entry latest) {
      id = latest.id();
      earliest = latest.start();
      add(latest);
    }

    boolean continuesWith(Entry earlier) {
      return (owner == null || earlier.owner() == null || owner.equals(earlier.owner()))
          && earlier.start().plus(LONGEST_PAUSE).isAfter(earliest);
    }

    void add(Entry entry) {
      entries.putIfAbsent(entry.id().index(), entry);
      owner = owner == null ? entry.owner() : owner;
      earliest = entry.start();
    }

    Entry worst() {
      return Collections.min(entries.values(), Comparator.comparing(Entry::verdict));
    }

    ListedJob.@Nullable Elements elements() {
      if (entries.size() == 1) {
        return null;
      }
      Collection<Entry> all = entries.values();
      Map<Verdict, Integer> counts = new EnumMap<>(Verdict.class);
      all.forEach(entry -> counts.merge(entry.verdict(), 1, Integer::sum));
      return new ListedJob.Elements(
          counts,
          earliest,
          Collections.max(all, Comparator.comparing(Entry::end)).end(),
          (int) all.stream().filter(Entry::running).count());
    }
  }

  private final Sql sql;
  private final JobFilter filter;
  private final List<Row> rows = new ArrayList<>();
  private final Map<Long, Row> arrays = new HashMap<>();
  private @Nullable Entry last;

  ArrayFolding(Sql sql, JobFilter filter) {
    this.sql = sql;
    this.filter = filter;
  }

  /** The filter's limit and offset count rows. An instance runs once. */
  List<ListedJob> rows() {
    long wanted = (long) filter.offset() + filter.limit();
    int batch = filter.limit();
    boolean more = true;
    while (more && rows.size() < wanted) {
      List<Entry> entries = next(" ORDER BY start_time DESC, id DESC LIMIT ?", batch);
      entries.forEach(this::place);
      more = entries.size() == batch;
      batch = Math.min(MOST_AT_ONCE, 2 * batch);
    }
    List<Row> shown = rows.stream().skip(filter.offset()).limit(filter.limit()).toList();
    if (more) {
      complete(shown);
    }
    Map<Long, List<JobSummary>> summaries =
        sql.grouped(
            "SELECT * FROM job WHERE id IN (?)",
            row -> row.getLong("id"),
            JobSummaries::read,
            shown.stream().map(row -> row.worst().key()).toList());
    return shown.stream()
        .map(
            row ->
                new ListedJob(
                    requireNonNull(summaries.get(row.worst().key())).get(0), row.elements()))
        .toList();
  }

  /** Adds the elements that started before all that was read so far. */
  private void complete(List<Row> shown) {
    List<Long> ids =
        shown.stream().filter(row -> row.id.index() > 0).map(row -> row.id.id()).toList();
    if (!ids.isEmpty()) {
      // Adding 0 keeps the planner off the index by time, which covers the whole cluster.
      next(" AND job_id IN (?) AND job_index > 0 ORDER BY start_time + 0 DESC, id DESC", ids)
          .forEach(this::place);
    }
  }

  private void place(Entry entry) {
    last = entry;
    boolean element = entry.id().index() > 0;
    Row array = element ? arrays.get(entry.id().id()) : null;
    if (array != null && array.continuesWith(entry)) {
      array.add(entry);
      return;
    }
    Row row = new Row(entry);
    rows.add(row);
    if (element) {
      arrays.put(entry.id().id(), row);
    }
  }

  /** The filter's jobs that come after the last one placed. */
  private List<Entry> next(String tail, Object value) {
    Instant start = last == null ? filter.until() : last.start();
    Map<String, Object> clauses = filter.narrowed(start, filter.queue()).clauses();
    if (last != null) {
      clauses.put(" AND (start_time < ?", last.start());
      clauses.put(" OR id < ?)", last.key());
    }
    clauses.put(tail, value);
    return sql.list(
        "SELECT id, job_id, job_index, owner, verdict, outcome, running, start_time, end_time FROM job WHERE start_time IS NOT NULL"
            + String.join("", clauses.keySet()),
        row ->
            new Entry(
                row.getLong(1),
                new JobId(row.getLong(2), row.getInt(3)),
                row.getString(4),
                JobSummary.listed(Labels.parse(Verdict.class, row.getString(5)), row.getString(6)),
                row.getInt(7) == 1,
                Instant.ofEpochMilli(row.getLong(8)),
                Instant.ofEpochMilli(row.getLong(9))),
        clauses.values().toArray());
  }
}
