package io.bhealth.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bhealth.config.Config;
import io.bhealth.metrics.DogStatsdText;
import io.bhealth.metrics.PrometheusText;
import io.bhealth.model.metric.Point;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine.Option;

/** The {@code --format} of the commands under {@code metrics}. */
final class MetricsFormat {
  enum Format {
    PROMETHEUS,
    DATADOG
  }

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "prometheus (the default), or datadog for DogStatsD lines.")
  Format format = Format.PROMETHEUS;

  boolean isDatadog() {
    return format == Format.DATADOG;
  }

  void print(List<Point> points, Config config, PrintWriter out) throws IOException {
    if (isDatadog()) {
      DogStatsdText.lines(points, config.metrics()).forEach(out::println);
    } else {
      ByteArrayOutputStream text = new ByteArrayOutputStream();
      PrometheusText.write(points, text);
      out.print(text.toString(UTF_8));
    }
  }
}
