package io.bhealth.config;

import io.bhealth.model.Internal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where metrics go.
 *
 * @param textfile where hosts write for node_exporter; null if they do not
 * @param dogstatsd where hosts and the poller send; null if they do not
 * @param interval how often the poller sends
 * @param tags added to every DogStatsD line
 * @param excludeStatus of {@code state} and {@code phys_state}, those to leave out
 * @param sent what goes out as DogStatsD
 */
public record MetricsConfig(
    @Nullable Path textfile,
    @Nullable Endpoint dogstatsd,
    Duration interval,
    List<String> tags,
    List<String> excludeStatus,
    @Internal DogStatsdConfig sent) {
  private static final Pattern TAG = Pattern.compile("\\p{L}[\\p{L}\\p{N}_:./-]{0,199}");
  private static final Pattern STATUS = Pattern.compile("(?i)state|phys_state");

  public MetricsConfig(
      @Nullable Path textfile,
      @Nullable Endpoint dogstatsd,
      Duration interval,
      List<String> tags,
      List<String> excludeStatus) {
    this(textfile, dogstatsd, interval, tags, excludeStatus, DogStatsdConfig.DEFAULT);
  }

  static MetricsConfig read(Section metrics, Value excludeStatus) {
    Value file = metrics.get("textfile");
    Path textfile = file.is("off") ? null : file.optionalPath();
    if (textfile != null && !textfile.toString().endsWith(".prom")) {
      file.expected("a file whose name ends in .prom, as node_exporter reads no other");
    }
    Value target = metrics.get("dogstatsd");
    return new MetricsConfig(
        textfile,
        target.isGiven() ? Endpoint.read(target, 1, "127.0.0.1:8125") : null,
        metrics.get("interval").duration("15s", "100ms", "1h"),
        metrics.get("tags").words(TAG, "a tag such as env:prod"),
        excludeStatus.words(STATUS, "state or phys_state").stream().map(Section::fold).toList(),
        DogStatsdConfig.read(metrics));
  }

  /** Whether hosts have anywhere to put their metrics. */
  public boolean hasOutput() {
    return textfile != null || dogstatsd != null;
  }
}
