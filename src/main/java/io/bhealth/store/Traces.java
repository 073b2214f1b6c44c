package io.bhealth.store;

import io.bhealth.judge.suspects.Days;
import io.bhealth.model.Internal;
import io.bhealth.model.Observation;
import io.bhealth.model.PastNames;
import io.bhealth.model.PortName;
import io.bhealth.model.Sample;
import io.bhealth.model.TracePoint;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The programs' readings over weeks. They outlast the samples, ever more coarsely. */
@Internal
public final class Traces {
  // The spans of a row.
  static final long MOMENT = 0;
  static final long HOURS = Duration.ofHours(4).toMillis();
  static final long DAY = Days.MILLIS;

  private final Sql sql;

  Traces(Sql sql) {
    this.sql = sql;
  }

  /** Keeps those that are traced. One that is there already is left as it is. */
  public void add(String host, List<Observation> observations, Instant received) {
    observations.stream()
        .flatMap(one -> TracePoint.of(one).stream())
        .collect(Collectors.groupingBy(point -> point.first().toEpochMilli()))
        .forEach(
            (time, points) ->
                sql.execute(
                    "INSERT INTO trace VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
                    host,
                    MOMENT,
                    time,
                    received,
                    TraceCodec.write(points, time)));
  }

  /** A host's series, by the ports' present names. */
  public Map<PortName, Map<String, List<TracePoint>>> since(Sample newest, Instant since) {
    PastNames names = new PastNames(newest.statuses());
    boolean renamed = names.anyRenamed();
    List<TracePoint> points = new ArrayList<>();
    sql.forEach(
        "SELECT time, body FROM trace WHERE host = ? AND span IN (?) AND time >= ? ORDER BY span DESC, time",
        row -> {
          for (TracePoint point : TraceCodec.read(row)) {
            if (!point.last().isBefore(since)) {
              points.add(renamed ? point.on(names.today(point.port(), point.last())) : point);
            }
          }
        },
        newest.host(),
        List.of(MOMENT, HOURS, DAY),
        since.minusMillis(DAY));
    return TracePoint.inSeries(points);
  }

  /** The hosts that have any. */
  public Set<String> hosts() {
    return Set.copyOf(
        sql.list(
            "SELECT name FROM host WHERE EXISTS (SELECT 1 FROM trace WHERE host = name)",
            Sql.TEXT));
  }
}
