package io.bhealth.metrics;

import io.bhealth.config.Config;
import io.bhealth.config.Endpoint;
import io.bhealth.config.MetricsConfig;
import io.bhealth.exec.Workers;
import io.bhealth.host.Deadline;
import io.bhealth.host.Observer;
import io.bhealth.model.FileProblems;
import io.bhealth.model.metric.Point;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Puts a host's metrics where {@code metrics.textfile} and {@code metrics.dogstatsd} say. With
 * neither it reads nothing. It never throws, one failing output does not cost the other, and a
 * problem is told when it begins, not at every try. Keep one instance; it is safe for many threads.
 */
public final class HostExporter {
  private final Config config;
  private final Consumer<String> warnings;
  private @Nullable HostMetrics metrics;
  private @Nullable Thread worker;
  private volatile List<String> problems = List.of();

  public HostExporter(Config config, Consumer<String> warnings) {
    this.config = config;
    this.warnings = warnings;
  }

  /** Exports within {@code host.deadline}. Call it after a sample. */
  public void export() {
    export(config.host().deadline());
  }

  /**
   * Returns within the time given. A hung disk or resolver keeps one thread, however many tries.
   */
  public synchronized void export(Duration time) {
    if (!config.metrics().hasOutput() || (worker != null && worker.isAlive())) {
      return;
    }
    if (metrics == null) {
      metrics = new HostMetrics(config);
    }
    HostMetrics source = metrics;
    Duration toRead = time.multipliedBy(3).dividedBy(4);
    worker = Workers.startThread("bhealth-export", () -> tell(attempt(source, toRead)));
    try {
      worker.join(Math.max(1, time.toMillis()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return;
    }
    if (worker.isAlive()) {
      tell(List.of("they were not exported in time"));
    }
  }

  private List<String> attempt(HostMetrics source, Duration time) {
    MetricsConfig outputs = config.metrics();
    Endpoint target = outputs.dogstatsd();
    HostMetrics.Look look;
    try {
      look = source.look(Observer.Totals.LAST_SAMPLE, target != null, Deadline.after(time));
    } catch (IOException e) {
      return List.of(FileProblems.describe(e));
    }
    List<String> failures = new ArrayList<>();
    Path textfile = outputs.textfile();
    if (textfile != null) {
      try {
        Textfile.replace(textfile, look.points());
      } catch (IOException e) {
        failures.add("cannot write metrics.textfile: " + FileProblems.describe(e));
      }
    }
    if (target != null) {
      List<Point> points = new ArrayList<>(look.points());
      try {
        points.addAll(new SentTotals(config.host()).take(look.totals()));
      } catch (IOException e) {
        failures.add("the .count series are not sent: " + FileProblems.describe(e));
      }
      try {
        new DogStatsd(target, outputs).send(points);
      } catch (IOException e) {
        failures.add(FileProblems.describe(e));
      }
    }
    return failures;
  }

  private void tell(List<String> now) {
    List<String> before = problems;
    problems = now;
    now.stream()
        .filter(problem -> !before.contains(problem))
        .forEach(problem -> warnings.accept("metrics: " + problem));
  }
}
