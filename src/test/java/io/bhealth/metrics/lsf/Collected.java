package io.bhealth.metrics.lsf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.bhealth.config.Config;
import io.bhealth.config.ConfigException;
import io.bhealth.config.ConfigFile;
import io.bhealth.model.metric.Metric;
import io.bhealth.model.metric.Point;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Points, by their Datadog names without the common start. */
record Collected(List<Point> points) {
  static final String ALL_SOURCES =
      "metric_sources: [lsclusters, lshosts, bhosts, lsload, bqueues, bslots, bjobs, lsload_gpu,"
          + " bhosts_gpu, badmin_perfmon, bhist, bhist_details]";

  static Config config(Path dir, String lsfKeys) throws IOException, ConfigException {
    return ConfigFile.read(
        Files.writeString(
            dir.resolve("bhealth.yaml"), "{store: db, lsf: {bin_dir: bin, " + lsfKeys + "}}"));
  }

  static String name(Metric metric) {
    return String.valueOf(metric.datadog()).replace("ibm_spectrum_lsf.", "");
  }

  /** Those of that name that have all the tags, each written as {@code name:value}. */
  List<Point> all(String name, String... tags) {
    return points.stream()
        .filter(point -> name(point.metric()).equals(name))
        .filter(
            point ->
                Stream.of(tags)
                    .map(tag -> tag.split(":", 2))
                    .allMatch(tag -> tag[1].equals(point.tags().get(tag[0]))))
        .toList();
  }

  Point one(String name, String... tags) {
    assertThat(all(name, tags)).as("%s %s", name, List.of(tags)).hasSize(1);
    return all(name, tags).get(0);
  }

  @Nullable Double value(String name, String... tags) {
    return one(name, tags).value();
  }

  @Nullable Double up(String source) {
    return value("bhealth.lsf_source_up", "source:" + source);
  }

  /**
   * Checks lines of {@code prefix[,tag...] name=value...}, where a dash is unknown, and returns the
   * names that they cover.
   */
  Set<String> expect(String table) {
    Set<String> covered = new HashSet<>();
    for (String line : table.lines().toList()) {
      List<String> words = List.of(line.split(" +", -1));
      String[] series = words.get(0).split(",", -1);
      for (String word : words.subList(1, words.size())) {
        String[] pair = word.split("=", 2);
        String name = series[0] + pair[0];
        Double value = value(name, Arrays.copyOfRange(series, 1, series.length));
        if (pair[1].equals("-")) {
          assertThat(value).as(name).isNull();
        } else {
          assertThat(value).as(name).isCloseTo(Double.valueOf(pair[1]), within(1e-6));
        }
        covered.add(name);
      }
    }
    return covered;
  }
}
