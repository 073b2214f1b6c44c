package io.bhealth.store;

import io.bhealth.model.Moment;
import io.bhealth.model.Sample;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Tells a host whose clock is behind from one whose records are late. One record cannot: both bear
 * an old date. But a backlog arrives in a rush, while a working host's records arrive as far apart
 * as its uptime says that they were taken.
 */
final class Arrivals {
  private static final Duration APART = Duration.ofMinutes(1);
  private static final Duration JITTER = Duration.ofSeconds(10);

  /** A record with the date that it bears. */
  record Arrival(RecordKey key, Instant taken, Instant received) {
    boolean isOld() {
      return !taken.isAfter(received.minus(APART));
    }
  }

  private final Memo<Arrival, List<Map.Entry<Moment, Instant>>> earlier;

  Arrivals(Sql sql) {
    earlier =
        Memo.of(
            sql,
            "SELECT host, body, received FROM sample WHERE host = ? AND advanced = 1 AND received <= ? AND state_id || '' = ? ORDER BY received DESC, sequence DESC LIMIT 1",
            last -> new Object[] {last.key.host(), last.received.minus(APART), last.key.stateId()},
            row -> Map.entry(Samples.read(row).at(), Columns.time(row, "received")));
  }

  void readAhead(Stream<Arrival> arrivals) {
    earlier.readAhead(arrivals.filter(Arrival::isOld));
  }

  /** Whether a sample with an old date kept pace with an earlier one. Unknown is false. */
  boolean wasPrompt(Sample sample, Instant received) {
    return new Arrival(RecordKey.of(sample), sample.at().time(), received).isOld()
        && keptPace(RecordKey.of(sample), sample.at(), received);
  }

  Map<RecordKey, Duration> skewsOf(List<Sample> samples, Instant received) {
    List<Arrival> last =
        samples.stream()
            .map(sample -> new Arrival(RecordKey.of(sample), sample.at().time(), received))
            .toList();
    earlier.readAhead(last.stream());
    earlier.readAhead(
        last.stream()
            .flatMap(
                one ->
                    earlier.get(one).stream()
                        .map(
                            before ->
                                new Arrival(one.key, before.getKey().time(), before.getValue()))));
    Map<RecordKey, Duration> skews = new HashMap<>();
    for (Sample sample : samples) {
      try {
        skews.put(RecordKey.of(sample), skewOf(sample, received));
      } catch (DamagedException e) {
        skews.put(RecordKey.of(sample), Duration.ZERO);
      }
    }
    return skews;
  }

  /**
   * How far the host's clock is ahead; zero if that is little, or not known. A backlog goes by the
   * last record before it.
   */
  private Duration skewOf(Sample sample, Instant received) {
    RecordKey key = RecordKey.of(sample);
    Moment at = sample.at();
    return Stream.concat(Stream.of(Map.entry(at, received)), before(key, at, received))
        .filter(
            prompt ->
                prompt.getKey().bootId().equals(at.bootId())
                    && keptPace(key, prompt.getKey(), prompt.getValue()))
        .findFirst()
        .map(
            prompt ->
                Duration.between(prompt.getValue().plus(at.since(prompt.getKey())), at.time()))
        // Records that were all equally late look like a slow clock, until one comes sooner.
        .map(ahead -> Collections.max(List.of(ahead, Duration.between(received, at.time()))))
        .filter(ahead -> ahead.abs().compareTo(JITTER) > 0)
        .map(ahead -> ahead.truncatedTo(ChronoUnit.MILLIS))
        .orElse(Duration.ZERO);
  }

  private Stream<Map.Entry<Moment, Instant>> before(RecordKey key, Moment at, Instant received) {
    return earlier.get(new Arrival(key, at.time(), received)).stream();
  }

  private boolean keptPace(RecordKey key, Moment at, Instant received) {
    return before(key, at, received)
        .anyMatch(
            first -> keptPace(first.getKey(), at, Duration.between(first.getValue(), received)));
  }

  private static boolean keptPace(Moment earlier, Moment later, Duration arrivedApart) {
    return earlier.bootId().equals(later.bootId())
        && later.since(earlier).minus(arrivedApart).abs().compareTo(JITTER) <= 0;
  }
}
