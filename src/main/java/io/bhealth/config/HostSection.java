package io.bhealth.config;

import io.bhealth.model.Counter;
import io.bhealth.model.Labels;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The keys under {@code host}. */
final class HostSection {
  private static final Pattern COUNTER = Pattern.compile("\\w[\\w.-]{0,63}");

  private HostSection() {}

  static HostConfig read(Section host) {
    Path infiniband = host.get("infiniband_path").path("/sys/class/infiniband");
    Path proc = host.get("proc_path").path("/proc");
    return new HostConfig(
        infiniband,
        proc,
        host.get("state_dir").path("/var/lib/bhealth-host"),
        host.get("run_dir").path("/run/bhealth"),
        host.get("interval").duration("15s", "1s", "1h"),
        host.get("deadline").duration("5s", "100ms", "1m"),
        Labels.parse(
            HostConfig.Reset.class, host.get("reset").oneOf("job-start", "near-limit", "never")),
        host.get("heartbeat").duration("10m", "1s", "1d"),
        host.get("max_runs_per_user").integer(512, 1, 100_000),
        host.get("run_expiry").duration("30d", "1m", "3650d"),
        host.get("max_outbox").integer(10_000, 1, 1_000_000),
        counters(host.get("additional_counters")),
        counters(host.get("additional_hw_counters")),
        counters(host.get("exclude_counters")),
        counters(host.get("exclude_hw_counters")),
        new SourcesConfig(
            kernelLog(host.get("kmsg_path"), proc),
            program(host.get("mlxlink"), "mlxlink", "mstlink"),
            program(host.get("ethtool"), "ethtool"),
            host.get("physical_interval").duration("15m", "1s", "1d")));
  }

  /** The kernel's own log does not go with another's uptime and boot id. */
  private static @Nullable Path kernelLog(Value value, Path proc) {
    String text = value.text("a path, or off");
    if (text == null) {
      return proc.equals(Path.of("/proc")) ? Path.of("/dev/kmsg") : null;
    }
    return value.isOff() ? null : value.optionalPath();
  }

  private static SourcesConfig.Program program(Value value, String... names) {
    String text = value.text("auto, off or a program's path");
    List<Path> candidates = new ArrayList<>();
    if (text == null || text.equalsIgnoreCase("auto")) {
      for (String name : names) {
        candidates.add(Path.of(name));
      }
    } else if (!value.isOff()) {
      candidates.add(List.of(names).contains(text) ? Path.of(text) : value.path(names[0]));
    }
    return new SourcesConfig.Program(List.copyOf(candidates));
  }

  private static List<String> counters(Value list) {
    List<String> names = new ArrayList<>();
    for (String name : list.words(COUNTER, "a counter's file name, such as symbol_error")) {
      names.add(catalogueSpelling(name));
    }
    return List.copyOf(names);
  }

  private static String catalogueSpelling(String name) {
    for (Counter counter : Counter.catalogue()) {
      if (counter.name().equalsIgnoreCase(name)) {
        return counter.name();
      }
    }
    return name;
  }
}
