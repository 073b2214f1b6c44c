package io.bhealth.config;

import io.bhealth.model.LsfMetricsConfig;
import io.bhealth.model.LsfSource;
import java.time.Duration;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The keys under {@code lsf} that are about metrics. */
final class LsfMetricsSection {
  private LsfMetricsSection() {}

  static LsfMetricsConfig read(Section lsf) {
    Value name = lsf.get("cluster_name");
    List<String> chosen = chosen(lsf.get("metric_sources"));
    Section given = lsf.section("metric_intervals");
    Map<LsfSource, Duration> intervals = new EnumMap<>(LsfSource.class);
    for (LsfSource source : LsfSource.values()) {
      String least = source.isByTheMinute() ? "60s" : "1s";
      Duration interval = given.get(source.key()).duration(usualInterval(source), least, "1h");
      if (chosen.contains(source.key())) {
        intervals.put(source, interval);
      }
    }
    return new LsfMetricsConfig(
        name.isGiven() ? name.text("a name") : null,
        Collections.unmodifiableMap(intervals),
        lsf.get("badmin_perfmon_auto").flag(true),
        lsf.get("metric_max_jobs").integer(1000, 0, 100_000));
  }

  private static List<String> chosen(Value sources) {
    List<LsfSource> all = List.of(LsfSource.values());
    if (!sources.isGiven()) {
      return all.stream().filter(LsfSource::isDefault).map(LsfSource::key).toList();
    }
    String[] keys = all.stream().map(LsfSource::key).toArray(String[]::new);
    return sources.items().stream().map(item -> item.oneOf(keys)).toList();
  }

  private static String usualInterval(LsfSource source) {
    return switch (source) {
      case BHOSTS, LSLOAD, BQUEUES -> "15s";
      default -> "60s";
    };
  }
}
