package io.bhealth.config;

import io.bhealth.model.PortName;
import io.bhealth.model.fabric.SweepConfig;
import java.time.Duration;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The keys under {@code sweep}. */
final class SweepSection {
  private static final Pattern LOCAL_PORT = Pattern.compile("\\w[\\w.-]*/[1-9]\\d{0,2}");

  private SweepSection() {}

  static SweepConfig read(Section sweep) {
    return new SweepConfig(
        interval(sweep.get("interval")),
        sweep.get("timeout").duration("2m", "100ms", "1h"),
        sweep.get("subnets").words(LOCAL_PORT, "a local port such as mlx5_0/1").stream()
            .flatMap(word -> PortName.parse(word).stream())
            .distinct()
            .toList(),
        sweep.get("node_name_map").optionalPath(),
        sweep.get("clear_near_limit").flag(false),
        sweep.get("routes").flag(true));
  }

  static @Nullable Duration interval(Value value) {
    boolean off = !value.isGiven() || value.is("off");
    return off ? null : value.duration("5m", "1s", "7d");
  }
}
