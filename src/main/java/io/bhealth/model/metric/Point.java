package io.bhealth.model.metric;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One series' value now.
 *
 * @param tags under Datadog's names; their values are anyone's text
 * @param value null if unknown, which Prometheus leaves out
 */
public record Point(Metric metric, Map<String, String> tags, @Nullable Double value) {}
