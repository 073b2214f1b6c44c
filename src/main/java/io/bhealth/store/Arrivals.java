package io.bhealth.store;

import io.bhealth.model.Moment;
import io.bhealth.model.Sample;
import java.time.Duration;
import java.time.Instant;

/**
 * Tells a host whose clock is behind from one whose records are late. One record cannot: both bear
 * an old date. But a backlog arrives in a rush, while a working host's records arrive as far apart
 * as its uptime says that they were taken.
 */
final class Arrivals {
  private static final Duration APART = Duration.ofMinutes(1);
  private static final Duration JITTER = Duration.ofSeconds(10);

  private final Sql sql;

  Arrivals(Sql sql) {
    this.sql = sql;
  }

  /** Whether a sample with an old date kept pace with an earlier one. Unknown is false. */
  boolean wasPrompt(Sample sample, Instant received) {
    Instant before = received.minus(APART);
    if (sample.at().time().isAfter(before)) {
      return false;
    }
    return sql.find(
            "SELECT body, received FROM sample WHERE host = ? AND state_id = ? AND sequence < ? AND received <= ? ORDER BY sequence DESC LIMIT 1",
            row ->
                keptPace(
                    Samples.decode(row.getBytes("body")).at(),
                    sample.at(),
                    Duration.between(Columns.time(row, "received"), received)),
            sample.host(),
            sample.epoch().stateId(),
            sample.sequence(),
            before)
        .orElse(false);
  }

  private static boolean keptPace(Moment earlier, Moment later, Duration arrivedApart) {
    return earlier.bootId().equals(later.bootId())
        && later.since(earlier).minus(arrivedApart).abs().compareTo(JITTER) <= 0;
  }
}
