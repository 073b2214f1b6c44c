package io.bhealth.store;

import static java.util.Objects.requireNonNull;

import io.bhealth.judge.HostRun;
import io.bhealth.model.Caller;
import io.bhealth.model.Internal;
import io.bhealth.model.JobId;
import io.bhealth.model.Labels;
import io.bhealth.model.RunEvent;
import io.bhealth.model.RunRef;
import io.bhealth.model.RunWindow;
import io.bhealth.model.Sample;
import io.bhealth.model.json.RunWindowJson;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Each run of a job on a host. Its start and its end may arrive in either order, or alone. */
public final class Runs {
  private static final Comparator<RunRow> AS_BEGUN =
      Comparator.comparing(RunRow::time)
          .thenComparingLong(row -> row.key().sequence())
          .thenComparing(row -> row.key().host());

  private final Sql sql;

  private final Memo<RecordKey, List<Long>> jobs;

  Runs(Sql sql) {
    this.sql = sql;
    this.jobs =
        Memo.of(
            sql, "SELECT job FROM run WHERE" + RecordKey.MATCHES, RecordKey::arguments, Sql.NUMBER);
  }

  void readAhead(Stream<RecordKey> runs) {
    jobs.readAhead(runs);
  }

  /** The key of the job that a run belongs to, if any record of the run has come. */
  public Optional<Long> jobOf(RecordKey run) {
    return jobs.get(run).stream().findFirst();
  }

  /** The stored states of a job's runs on one host. */
  public List<HostRun.State> statesOn(long job, String host) {
    return sql.list(
        "SELECT state FROM run WHERE job = ? AND host = ?",
        row -> Labels.parse(HostRun.State.class, row.getString(1)),
        job,
        host);
  }

  public void put(long job, Sample sample, RunEvent event, Instant received) {
    put(job, new PackedSample(sample.withEvent(event)), received);
  }

  /** Stores the run that a sample starts, ends or refuses. */
  public void put(long job, PackedSample packed, Instant received) {
    Sample sample = packed.sample();
    RunEvent event = requireNonNull(sample.event());
    RunWindow window = event instanceof RunEvent.Ended end ? end.window() : null;
    HostRun.State state =
        event instanceof RunEvent.Started
            ? HostRun.State.NO_END
            : event instanceof RunEvent.Refused
                ? HostRun.State.REFUSED
                : window == null ? HostRun.State.NO_START : HostRun.State.ENDED;
    sql.execute(
        """
        INSERT INTO run (host, state_id, sequence, job, caller, privileged, state, time, received, end_sequence, refusal, body)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
        ON CONFLICT (host, state_id, sequence) DO UPDATE SET state = excluded.state,
          time = excluded.time, end_sequence = excluded.end_sequence, body = excluded.body
        WHERE excluded.state = 'ended'
        """,
        sample.host(),
        sample.epoch().stateId(),
        event.run().sequence(),
        job,
        event.run().caller().user(),
        event.run().caller().privileged(),
        state,
        (window == null ? sample.at().time() : window.start().onClockOf(window.end()))
            .toEpochMilli(),
        received,
        sample.sequence(),
        event instanceof RunEvent.Refused refused ? refused.reason() : null,
        packed.window());
    jobs.change(
        RecordKey.of(sample).at(event.run().sequence()),
        known -> known.isEmpty() ? List.of(job) : known);
  }

  /**
   * The hosts that have refused a job since some time, and that nothing has been decided on since
   * then.
   */
  @Internal
  public List<String> hostsRefusingInVain(Instant since) {
    return sql.list(
        "SELECT DISTINCT host FROM run WHERE state = 'refused' AND received >= :since AND host NOT IN (SELECT host FROM decision WHERE time >= :since)",
        Sql.TEXT,
        Map.of("since", since));
  }

  /** A run's start, and when its first record came. */
  @Internal
  public record Opening(Instant time, Instant received) {}

  /** Oldest first. */
  @Internal
  public List<Opening> openingsOf(long job) {
    return sql.list(
        "SELECT time, received FROM run WHERE job = ? ORDER BY time",
        row -> new Opening(Columns.time(row, "time"), Columns.time(row, "received")),
        job);
  }

  /** A record has come late for these runs, so what was summed up past it no longer holds. */
  @Internal
  public void reviseAt(RecordKey late, List<RunRef> runs) {
    if (!runs.isEmpty()) {
      sql.execute(
          "UPDATE run SET revision = revision + 1, progress = CASE WHEN progress_to < ? THEN progress END WHERE host = ? AND state_id = ? AND sequence IN (?)",
          late.sequence(),
          late.host(),
          late.stateId(),
          runs.stream().map(RunRef::sequence).toList());
    }
  }

  /** Unless a record came late since the row was read. */
  void putProgress(RunRow run, RunProgress progress) {
    sql.execute(
        "UPDATE run SET progress_to = ?, progress = ? WHERE revision = ? AND" + RecordKey.MATCHES,
        progress.through(),
        progress.pack(),
        run.revision(),
        run.key().host(),
        run.key().stateId(),
        run.key().sequence());
  }

  /** Its neighbours' findings may no longer be shared, or may be now. */
  void setAside(RunRow run, boolean setAside) {
    RecordKey key = run.key();
    sql.execute(
        "UPDATE run SET set_aside = ? WHERE" + RecordKey.MATCHES,
        setAside,
        key.host(),
        key.stateId(),
        key.sequence());
    sql.execute(
        "UPDATE job SET stale = stale + 1 WHERE id IN (SELECT job FROM job_finding WHERE host = ? AND time >= ?)",
        key.host(),
        run.time());
  }

  /** The runs of each job, each host's in the order that they began. */
  Map<Long, List<RunRow>> of(Collection<Long> jobKeys) {
    Map<Long, List<RunRow>> byJob = new HashMap<>();
    jobKeys.forEach(job -> byJob.put(job, new ArrayList<>()));
    sql.list("SELECT * FROM run WHERE job IN (?)", Runs::read, jobKeys).parallelStream()
        .map(Supplier::get)
        .sorted(AS_BEGUN)
        .forEachOrdered(run -> requireNonNull(byJob.get(run.job())).add(run));
    return byJob;
  }

  /** All that can be said of a job's runs without reading a body. */
  List<HostRun> outlinesOf(long job) {
    return sql.list(
        "SELECT host, state, time, refusal FROM run WHERE job = ? AND set_aside = 0 ORDER BY time, sequence, host",
        row ->
            new HostRun(
                row.getString("host"),
                Labels.parse(HostRun.State.class, row.getString("state")),
                Columns.time(row, "time"),
                null,
                List.of(),
                List.of(),
                row.getString("refusal")),
        job);
  }

  /** The first so many runs that were opened by some records, and not set aside. */
  Memo<RecordRange, List<RunRef>> opened(int most) {
    return Memo.of(
        sql,
        "SELECT job_id, job_index, caller, privileged, sequence FROM run JOIN job ON job.id = run.job WHERE "
            + RecordRange.MATCHES
            + " AND state IN ('no-end', 'ended') AND set_aside + 0 = 0 ORDER BY sequence LIMIT "
            + most,
        RecordRange::arguments,
        row ->
            new RunRef(
                new JobId(row.getLong("job_id"), row.getInt("job_index")),
                caller(row),
                row.getLong("sequence")));
  }

  /** The sequences of the runs that were set aside, by any record of their host and state. */
  Memo<RecordKey, List<Long>> setAside() {
    return Memo.of(
        sql,
        "SELECT sequence FROM run WHERE host = ? AND state_id = ? AND set_aside = 1",
        key -> new Object[] {key.host(), key.stateId()},
        Sql.NUMBER);
  }

  /** Decoding a window is the slow part, and is left for later so that all cores can share it. */
  private static Supplier<RunRow> read(ResultSet row) throws SQLException {
    RecordKey key =
        new RecordKey(row.getString("host"), row.getString("state_id"), row.getLong("sequence"));
    long job = row.getLong("job");
    Caller caller = caller(row);
    HostRun.State state = Labels.parse(HostRun.State.class, row.getString("state"));
    Instant time = Columns.time(row, "time");
    Instant received = Columns.time(row, "received");
    long endSequence = row.getLong("end_sequence");
    Instant heldUntil = Columns.timeOrNull(row, "held_until");
    String refusal = row.getString("refusal");
    boolean setAside = row.getInt("set_aside") == 1;
    int revision = row.getInt("revision");
    long progressTo = row.getLong("progress_to");
    byte[] progress = row.getBytes("progress");
    byte[] body = row.getBytes("body");
    return () ->
        new RunRow(
            key,
            job,
            caller,
            state,
            time,
            received,
            endSequence,
            heldUntil,
            refusal,
            body == null
                ? null
                : DamagedException.decoding(
                    "run", key.host(), () -> RunWindowJson.read(Columns.inflated(body))),
            setAside,
            revision,
            RunProgress.unpack(progressTo, progress).orElse(RunProgress.at(key)));
  }

  private static Caller caller(ResultSet row) throws SQLException {
    return new Caller(row.getString("caller"), row.getInt("privileged") == 1);
  }
}
