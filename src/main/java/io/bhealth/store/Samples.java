package io.bhealth.store;

import io.bhealth.model.Internal;
import io.bhealth.model.Sample;
import io.bhealth.model.json.SampleJson;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Every delivered sample. */
public final class Samples {
  private final Sql sql;

  private final Memo<RecordKey, Optional<Sample>> byKey = new Memo<>(this::findEach);
  private final Memo<RecordKey, List<Long>> present;

  Samples(Sql sql) {
    this.sql = sql;
    this.present =
        Memo.of(
            sql,
            "SELECT 1 FROM sample WHERE" + RecordKey.MATCHES,
            RecordKey::arguments,
            Sql.NUMBER);
  }

  @Internal
  public void readAhead(Stream<RecordKey> keys) {
    byKey.readAhead(keys);
  }

  void lookAhead(Stream<RecordKey> keys) {
    present.readAhead(keys);
  }

  public boolean contains(RecordKey key) {
    return !present.get(key).isEmpty();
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
    byKey.put(RecordKey.of(sample), Optional.of(packed.stored()));
    present.put(RecordKey.of(sample), List.of(1L));
  }

  /** Replaces a sample once more is known of what its links should be. */
  public void replace(Sample sample) {
    sql.execute(
        "UPDATE sample SET body = ? WHERE" + RecordKey.MATCHES,
        new PackedSample(sample).body(),
        sample.host(),
        sample.epoch().stateId(),
        sample.sequence());
    byKey.forget(RecordKey.of(sample));
  }

  public Sample get(RecordKey key) {
    return find(key).orElseThrow();
  }

  public Optional<Sample> find(RecordKey key) {
    return byKey.get(key);
  }

  /** Empty if it is damaged, or if only sweeps have seen the host. */
  @Internal
  public Optional<Sample> newestOf(HostRow host) {
    try {
      return host.isHeard() ? find(host.newest()) : Optional.empty();
    } catch (DamagedException e) {
      return Optional.empty();
    }
  }

  /** The nearest earlier sample of the same state. */
  public Optional<Sample> before(RecordKey key) {
    return find(key.at(key.sequence() - 1))
        .or(
            () ->
                first(
                    "WHERE host = ? AND state_id = ? AND sequence < ? ORDER BY sequence DESC",
                    key.arguments()));
  }

  /** The nearest later sample of the same state. */
  public Optional<Sample> after(RecordKey key) {
    return first(
        "WHERE host = ? AND state_id = ? AND sequence > ? ORDER BY sequence", key.arguments());
  }

  public Optional<Sample> lastUntil(String host, Instant time) {
    return first("WHERE host = ? AND time <= ? ORDER BY time DESC, sequence DESC", host, time);
  }

  Optional<Sample> firstFrom(String host, Instant time) {
    return first("WHERE host = ? AND time >= ? ORDER BY time, sequence", host, time);
  }

  /** The last before the odometer of a sample began afresh, of those up to some time. */
  Sample lastOfEpoch(Sample sample, Instant until) {
    return first(
            "WHERE host = ? AND time <= ? AND state_id || '' = ? AND epoch = ? ORDER BY time DESC, sequence DESC",
            sample.host(),
            until,
            sample.epoch().stateId(),
            sample.epoch().number())
        .orElse(sample);
  }

  static Sample decode(String host, byte[] body) {
    Sample sample =
        DamagedException.decoding("sample", host, () -> SampleJson.read(Columns.inflated(body)));
    // The row may have moved to another name of its host.
    return sample.filedAs(host, sample.epoch());
  }

  static Sample read(ResultSet row) throws SQLException {
    return decode(row.getString("host"), row.getBytes("body"));
  }

  /** Decoding is the slow part, and all cores share it. */
  private Map<RecordKey, Optional<Sample>> findEach(Collection<RecordKey> keys) {
    return sql
        .listEach(
            "SELECT body FROM sample WHERE" + RecordKey.MATCHES,
            keys,
            RecordKey::arguments,
            Sql.BYTES)
        .entrySet()
        .parallelStream()
        .collect(
            Collectors.toMap(
                Map.Entry::getKey,
                found ->
                    found.getValue().stream()
                        .findFirst()
                        .map(body -> decode(found.getKey().host(), body))));
  }

  private Optional<Sample> first(String condition, Object... arguments) {
    return sql.find(
        "SELECT host, body FROM sample " + condition + " LIMIT 1", Samples::read, arguments);
  }
}
