package io.bhealth.metrics.lsf;

import io.bhealth.lsf.LsfException;
import io.bhealth.lsf.LsfStatistics;
import io.bhealth.model.LsfSource;
import io.bhealth.model.metric.Metric;
import io.bhealth.model.metric.Point;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One source's last result and its health. A failure drops its values: they are then unknown. */
final class Source {
  static final Metric UP =
      own("up", "1 if the source's last collection worked, else 0. Unknown if this LSF lacks it.");
  static final Metric DURATION =
      own("duration_seconds", "How long the source's last collection took.");
  static final Metric LEFT_OUT =
      own("jobs_left_out", "Jobs beyond lsf.metric_max_jobs, which have no series.");

  private static final Logger LOG = LoggerFactory.getLogger(Source.class);

  /** However long its interval, a source is not left blank for long by one failure of lsid. */
  private static final Duration ASK_AGAIN = Duration.ofSeconds(10);

  /** Asks LSF. */
  interface Question {
    LsfStatistics.Answer ask() throws LsfException;
  }

  private record Result(
      Instant at, Map<String, String> tags, List<Point> points, @Nullable String failure) {}

  private final LsfSource name;
  private final Duration interval;
  private final Duration lifetime;
  private final boolean asDatadog;
  private final Clock clock;
  private volatile @Nullable Instant started;
  private volatile boolean running;
  private volatile boolean skipped;
  private volatile @Nullable Result result;

  Source(LsfSource name, Duration interval, Duration lifetime, boolean asDatadog, Clock clock) {
    this.name = name;
    this.interval = interval;
    this.lifetime = lifetime;
    this.asDatadog = asDatadog;
    this.clock = clock;
  }

  LsfSource name() {
    return name;
  }

  boolean isDue(Instant now) {
    Instant last = started;
    Duration pause = skipped && interval.compareTo(ASK_AGAIN) > 0 ? ASK_AGAIN : interval;
    return !running && (last == null || now.isBefore(last) || !now.isBefore(last.plus(pause)));
  }

  /** To be followed by one of {@link #collect}, {@link #skip} and {@link #lack}. */
  void begin(Instant now) {
    started = now;
    running = true;
    skipped = false;
  }

  void collect(Question question, Map<String, String> common) {
    Instant start = clock.instant();
    Map<String, String> tags = tags(common);
    List<Point> points = new ArrayList<>();
    String failure = null;
    try {
      LsfStatistics.Answer answer = question.ask();
      Family family = Families.of(name);
      points.addAll(family.points(answer.rows(), common, asDatadog));
      family.points(answer.siblings(), common, asDatadog).stream()
          .filter(point -> point.metric().prometheus() == null)
          .forEach(points::add);
      if (name.isPerJob()) {
        points.add(LEFT_OUT.at(tags, (double) answer.jobsLeftOut()));
      }
    } catch (LsfException | RuntimeException e) {
      failure = e instanceof LsfException ? String.valueOf(e.getMessage()) : e.toString();
      Result last = result;
      if (last == null || !failure.equals(last.failure())) {
        LOG.warn("no metrics from {}: {}", name.key(), failure);
      }
    }
    long millis = Math.max(0, Duration.between(start, clock.instant()).toMillis());
    points.add(UP.at(tags, failure == null ? 1.0 : 0.0));
    points.add(DURATION.at(tags, millis / 1000.0));
    end(tags, points, failure);
  }

  /** LSF is down, so it was not asked. */
  void skip(Map<String, String> common) {
    skipped = true;
    end(tags(common), List.of(UP.at(tags(common), 0.0)), "lsid failed");
  }

  /** This LSF has no such command, which is no failure. */
  void lack(Map<String, String> common) {
    end(tags(common), asDatadog ? List.of() : List.of(UP.at(tags(common), null)), null);
  }

  List<Point> latest(Instant now) {
    Result last = result;
    if (last == null) {
      return List.of();
    }
    return isStale(last, now) ? List.of(UP.at(last.tags(), 0.0)) : last.points();
  }

  boolean isHealthy(Instant now) {
    Result last = result;
    return last != null && last.failure() == null && !isStale(last, now);
  }

  private boolean isStale(Result last, Instant now) {
    return now.isAfter(last.at().plus(lifetime));
  }

  private void end(Map<String, String> tags, List<Point> points, @Nullable String failure) {
    result = new Result(clock.instant(), tags, points, failure);
    running = false;
  }

  private Map<String, String> tags(Map<String, String> common) {
    Map<String, String> tags = new LinkedHashMap<>(common);
    tags.put("source", name.key());
    return tags;
  }

  private static Metric own(String name, String help) {
    return Metric.gauge("bhealth.lsf_source_" + name, "bhealth_lsf_source_" + name, 1, help);
  }
}
