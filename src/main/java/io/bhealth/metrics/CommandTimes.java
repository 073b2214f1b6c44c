package io.bhealth.metrics;

import io.bhealth.exec.Command;
import io.bhealth.exec.Outcome;
import io.bhealth.exec.Runner;
import io.bhealth.model.metric.Point;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** A runner that keeps count of how long each outside program takes. */
public final class CommandTimes implements Runner {

  private record Tally(long runs, long unfinished, double seconds, double last) {
    Tally and(Tally next) {
      return new Tally(
          runs + next.runs, unfinished + next.unfinished, seconds + next.seconds, next.last);
    }
  }

  private final Runner runner;
  private final Clock clock;
  private final Map<String, Tally> tallies = new ConcurrentHashMap<>();

  public CommandTimes(Runner runner, Clock clock) {
    this.runner = runner;
    this.clock = clock;
  }

  @Override
  public Outcome run(Command command) {
    Instant start = clock.instant();
    Outcome outcome = runner.run(command);
    double seconds = Math.max(0, Duration.between(start, clock.instant()).toMillis()) / 1000.0;
    tallies.merge(
        program(command),
        new Tally(1, outcome instanceof Outcome.Failed ? 1 : 0, seconds, seconds),
        Tally::and);
    return outcome;
  }

  List<Point> collect() {
    List<Point> points = new ArrayList<>();
    new TreeMap<>(tallies)
        .forEach(
            (program, tally) -> {
              Map<String, String> tags = Map.of("command", program);
              points.add(OwnMetrics.COMMAND_RUNS.at(tags, (double) tally.runs));
              points.add(OwnMetrics.COMMAND_UNFINISHED.at(tags, (double) tally.unfinished));
              points.add(OwnMetrics.COMMAND_SECONDS.at(tags, tally.seconds));
              points.add(OwnMetrics.COMMAND_LAST.at(tags, tally.last));
            });
    return points;
  }

  /** The program's own name, also behind {@code sudo -n}. */
  private static String program(Command command) {
    return command.arguments().stream()
        .map(word -> word.substring(word.lastIndexOf('/') + 1))
        .filter(word -> !word.equals("sudo") && !word.startsWith("-"))
        .findFirst()
        .orElse("sudo");
  }
}
