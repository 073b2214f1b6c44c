package io.bhealth.metrics;

import io.bhealth.config.MetricsConfig;
import io.bhealth.model.Internal;
import io.bhealth.model.Words;
import io.bhealth.model.metric.DogStatsdFamily;
import io.bhealth.model.metric.Metric;
import io.bhealth.model.metric.Point;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** DogStatsD's lines: gauges, with -1 for no value, and counts. */
public final class DogStatsdText {
  /** Datadog cuts a tag here. */
  private static final int LONGEST_TAG = 200;

  /** The protocol has no escapes, so whatever would end a tag, a field or a line is replaced. */
  private static final Pattern SEPARATORS = Pattern.compile("[,|\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

  private DogStatsdText() {}

  /** The lines, without their newlines. */
  public static Stream<String> lines(List<Point> points, List<String> siteTags) {
    return points.stream()
        .filter(point -> point.metric().datadog() != null)
        .map(point -> line(point, siteTags));
  }

  /** The same, with the site's tags and without the families that it has switched off. */
  @Internal
  public static Stream<String> lines(List<Point> points, MetricsConfig config) {
    Set<DogStatsdFamily> excluded = config.sent().excluded();
    return lines(
        points.stream().filter(point -> !isIn(excluded, point.metric())).toList(), config.tags());
  }

  private static boolean isIn(Set<DogStatsdFamily> families, Metric metric) {
    String name = metric.datadog();
    return !families.isEmpty() && name != null && families.contains(DogStatsdFamily.of(name));
  }

  private static String line(Point point, List<String> siteTags) {
    List<String> tags = new ArrayList<>();
    new TreeMap<>(point.tags())
        .forEach(
            (name, value) -> {
              if (!value.isEmpty()) {
                tags.add(tag(name + ":" + value));
              }
            });
    point.moreTags().forEach(more -> tags.add(tag(more)));
    tags.addAll(siteTags);
    return point.metric().datadog()
        + ":"
        + number(point.value())
        + (point.metric().type() == Metric.Type.RISE ? "|c" : "|g")
        + (tags.isEmpty() ? "" : "|#" + String.join(",", tags));
  }

  private static String tag(String text) {
    int length = Math.min(LONGEST_TAG, text.codePointCount(0, text.length()));
    return SEPARATORS
        .matcher(text.substring(0, text.offsetByCodePoints(0, length)))
        .replaceAll("_");
  }

  private static String number(@Nullable Double value) {
    return value == null || !Double.isFinite(value) ? "-1" : Words.number(value);
  }
}
