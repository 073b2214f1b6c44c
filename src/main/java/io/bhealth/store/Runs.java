package io.bhealth.store;

import static java.util.Objects.requireNonNull;

import io.bhealth.judge.HostRun;
import io.bhealth.model.Caller;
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
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Each run of a job on a host. Its start and its end may arrive in either order, or alone. */
public final class Runs {
  private static final Comparator<RunRow> AS_BEGUN =
      Comparator.comparing(RunRow::time)
          .thenComparingLong(row -> row.key().sequence())
          .thenComparing(row -> row.key().host());

  private final Sql sql;

  Runs(Sql sql) {
    this.sql = sql;
  }

  /** The key of the job that a run belongs to, if any record of the run has come. */
  public Optional<Long> jobOf(RecordKey run) {
    return sql.find("SELECT job FROM run WHERE" + RecordKey.MATCHES, Sql.NUMBER, run.arguments());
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
            INSERT INTO run VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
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
  }

  /** The runs of some jobs, each host's in the order that they began. */
  List<RunRow> of(JobChoice jobs) {
    return sql
        .list("SELECT * FROM run WHERE" + jobs.condition(), Runs::read, jobs.key())
        .parallelStream()
        .map(Supplier::get)
        .sorted(AS_BEGUN)
        .toList();
  }

  /** The runs opened after one record, up to and including another. */
  List<RunRef> openedAfter(RecordKey key, long lastSequence) {
    return sql.list(
        """
            SELECT job_id, job_index, caller, privileged, sequence FROM run JOIN job ON job.id = run.job
            WHERE host = ? AND state_id = ? AND sequence > ? AND sequence <= ? AND state IN ('no-end', 'ended')
            """,
        row ->
            new RunRef(
                new JobId(row.getLong("job_id"), row.getInt("job_index")),
                caller(row),
                row.getLong("sequence")),
        key.host(),
        key.stateId(),
        key.sequence(),
        lastSequence);
  }

  /** The owner of a run's job, if LSF has named one. */
  Optional<String> ownerOf(RecordKey run) {
    return sql.find(
        "SELECT owner FROM run JOIN job ON job.id = run.job WHERE owner IS NOT NULL AND"
            + RecordKey.MATCHES,
        Sql.TEXT,
        run.arguments());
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
    String refusal = row.getString("refusal");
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
            refusal,
            body == null ? null : RunWindowJson.read(Columns.inflated(body)));
  }

  private static Caller caller(ResultSet row) throws SQLException {
    return new Caller(row.getString("caller"), row.getInt("privileged") == 1);
  }
}
