package io.bhealth.model.metric;

import io.bhealth.model.Internal;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One series' value now.
 *
 * @param tags under Datadog's names; their values are anyone's text
 * @param value null if unknown, which Prometheus leaves out
 * @param moreTags further values of tags, each as {@code name:value}; only DogStatsD takes several
 */
public record Point(
    Metric metric,
    Map<String, String> tags,
    @Nullable Double value,
    @Internal List<String> moreTags) {
  public Point(Metric metric, Map<String, String> tags, @Nullable Double value) {
    this(metric, tags, value, List.of());
  }
}
