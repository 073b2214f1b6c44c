package io.bhealth.store;

import io.bhealth.model.Sample;
import io.bhealth.model.json.SampleJson;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** Every delivered sample. */
public final class Samples {
  private final Sql sql;

  Samples(Sql sql) {
    this.sql = sql;
  }

  public boolean contains(RecordKey key) {
    return sql.exists("SELECT 1 FROM sample WHERE" + RecordKey.MATCHES, key.arguments());
  }

  /**
   * Adds a sample.
   *
   * @param advanced whether it is now its host's newest
   */
  public void add(Sample sample, Instant received, boolean advanced) {
    add(new PackedSample(sample), received, advanced);
  }

  public void add(PackedSample packed, Instant received, boolean advanced) {
    Sample sample = packed.sample();
    sql.execute(
        "INSERT INTO sample VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        sample.host(),
        sample.epoch().stateId(),
        sample.sequence(),
        sample.epoch().number(),
        sample.at().time(),
        packed.body(),
        received,
        advanced);
  }

  /** Replaces a sample once more is known of what its links should be. */
  public void replace(Sample sample) {
    sql.execute(
        "UPDATE sample SET body = ? WHERE" + RecordKey.MATCHES,
        new PackedSample(sample).body(),
        sample.host(),
        sample.epoch().stateId(),
        sample.sequence());
  }

  public Sample get(RecordKey key) {
    return find(key).orElseThrow();
  }

  public Optional<Sample> find(RecordKey key) {
    return first("WHERE" + RecordKey.MATCHES, key.arguments());
  }

  /** The nearest earlier sample of the same state. */
  public Optional<Sample> before(RecordKey key) {
    return first(
        "WHERE host = ? AND state_id = ? AND sequence < ? ORDER BY sequence DESC", key.arguments());
  }

  /** The nearest later sample of the same state. */
  public Optional<Sample> after(RecordKey key) {
    return first(
        "WHERE host = ? AND state_id = ? AND sequence > ? ORDER BY sequence", key.arguments());
  }

  public Optional<Sample> lastUntil(String host, Instant time) {
    return first("WHERE host = ? AND time <= ? ORDER BY time DESC, sequence DESC", host, time);
  }

  /**
   * Hands over the start, and the host's newest sample, of each run of some jobs that has no end
   * and since whose start its host has had no rise, link change or other run. Calls are concurrent.
   */
  void forEachUneventfulRun(
      JobChoice jobs, Function<byte[], Sample> decoder, BiConsumer<Sample, Sample> action) {
    sql
        .list(
            """
            SELECT opening.body, newest.body FROM run
            JOIN host ON host.name = run.host AND host.state_id = run.state_id
            JOIN sample opening ON opening.host = run.host AND opening.state_id = run.state_id AND opening.sequence = run.sequence
            JOIN sample newest ON newest.host = run.host AND newest.state_id = run.state_id AND newest.sequence = host.sequence
            WHERE %s AND run.state = 'no-end'
              AND NOT EXISTS (SELECT 1 FROM rise e WHERE e.host = run.host AND e.state_id = run.state_id AND e.sequence > run.sequence)
              AND NOT EXISTS (SELECT 1 FROM link_change e WHERE e.host = run.host AND e.state_id = run.state_id AND e.sequence > run.sequence)
              AND NOT EXISTS (SELECT 1 FROM run e WHERE e.host = run.host AND e.state_id = run.state_id AND e.sequence > run.sequence)
            """
                .formatted(jobs.condition()),
            row -> Map.entry(row.getBytes(1), row.getBytes(2)),
            jobs.key())
        .parallelStream()
        .forEach(
            bodies ->
                action.accept(decoder.apply(bodies.getKey()), decoder.apply(bodies.getValue())));
  }

  static Sample decode(byte[] body) {
    return SampleJson.read(Columns.inflated(body));
  }

  private Optional<Sample> first(String condition, Object... arguments) {
    return sql.find(
        "SELECT body FROM sample " + condition + " LIMIT 1",
        row -> decode(row.getBytes(1)),
        arguments);
  }
}
