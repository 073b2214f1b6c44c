package io.bhealth.config;

import io.bhealth.model.ClosingPolicy;
import io.bhealth.model.HostGlob;
import java.util.List;

/** The keys under {@code closing}, with the top level's {@code mode}. */
final class ClosingSection {
  static final int MOST_HOSTS = 1_000_000;

  private ClosingSection() {}

  static ClosingPolicy read(Section closing, Value mode) {
    Value hosts = closing.get("hosts");
    return new ClosingPolicy(
        enforces(mode),
        hosts.isAbsent() ? List.of(HostGlob.ALL) : HostPatterns.read(hosts),
        closing.get("max_hosts").integer(20, 1, MOST_HOSTS),
        closing.get("max_share").share(0.1),
        closing.get("max_age").duration("1h", "1s", "30d"),
        reopens(closing.get("reopen")));
  }

  /** A group's. With no cap of its own, it has only the cluster's. */
  static ClosingPolicy.Group read(
      String name, HostGlob hosts, Section closing, Value mode, ClosingPolicy site) {
    Value reopen = closing.get("reopen");
    return new ClosingPolicy.Group(
        name,
        hosts,
        mode.isAbsent() ? site.enforce() : enforces(mode),
        closing.get("max_hosts").integer(MOST_HOSTS, 1, MOST_HOSTS),
        closing.get("max_share").share(1),
        reopen.isAbsent() ? site.reopen() : reopens(reopen));
  }

  private static boolean enforces(Value mode) {
    return mode.oneOf("enforce", "observe").equals("enforce");
  }

  private static boolean reopens(Value reopen) {
    return reopen.oneOf("auto", "never", "manual").equals("auto");
  }
}
