package io.bhealth.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bhealth.metrics.lsf.LsfMetrics;
import io.bhealth.model.metric.Metric;
import io.bhealth.model.metric.Point;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FormatsTest {
  private static final Metric MEMORY = Metric.gauge("job.mem", "job_memory_bytes", 1024, "Memory.");
  private static final Metric SHARE = Metric.gauge("job.ut", "job_ratio", 0.01, "A share.");
  private static final String AWKWARD = "a\"b\\c,d:1|g\nup 0\r\u001b[2Jé";

  @Test
  void namesStayText() throws IOException {
    List<Point> points = List.of(MEMORY.at(Map.of("job_name", AWKWARD), 2.0));

    assertThat(series(points))
        .containsExactly("job_memory_bytes{job_name=\"a\\\"b\\\\c,d:1|g\\nup 0??[2Jé\"} 2048.0");
    assertThat(DogStatsdText.lines(points, List.of("env:prod")))
        .containsExactly("job.mem:2|g|#job_name:a\"b\\c_d:1_g_up 0__[2Jé,env:prod");
  }

  @Test
  void unknownIsAbsentInPrometheusAndMinusOneInDatadog() throws IOException {
    List<Point> points = List.of(MEMORY.at(Map.of(), null), SHARE.at(Map.of(), Double.NaN));

    assertThat(series(points)).isEmpty();
    assertThat(DogStatsdText.lines(points, List.of()))
        .containsExactly("job.mem:-1|g", "job.ut:-1|g");
  }

  @Test
  void aRepeatedSeriesDoesNotSpoilTheScrape() throws IOException {
    assertThat(series(List.of(SHARE.at(Map.of(), 35.0), SHARE.at(Map.of("queue", ""), 1.0))))
        .containsExactly("job_ratio 0.35");
  }

  @Test
  void aLongTagIsCutBetweenCharacters() {
    Point point = MEMORY.at(Map.of("n", "😀".repeat(5000)), 1e15);

    assertThat(DogStatsdText.lines(List.of(point), List.of()))
        .containsExactly("job.mem:1000000000000000|g|#n:" + "😀".repeat(198));
  }

  @Test
  void everyMetricOfEveryCatalogueHasANameOfItsOwnInBothFormats() throws IOException {
    List<Point> points =
        Stream.of(HostMetrics.catalogue(), OwnMetrics.catalogue(), LsfMetrics.catalogue())
            .flatMap(List::stream)
            .map(metric -> metric.at(Map.of(), 1.0))
            .toList();

    assertThat(series(points).map(line -> line.substring(0, line.indexOf(' '))))
        .containsExactlyInAnyOrderElementsOf(
            points.stream()
                .map(point -> point.metric().prometheus())
                .filter(Objects::nonNull)
                .toList());
    assertThat(DogStatsdText.lines(points, List.of()))
        .doesNotHaveDuplicates()
        .allMatch(line -> line.matches("[a-z][\\w.]+:1\\|g"));
  }

  private static Stream<String> series(List<Point> points) throws IOException {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    PrometheusText.write(points, text);
    return text.toString(UTF_8).lines().filter(line -> !line.startsWith("#"));
  }
}
