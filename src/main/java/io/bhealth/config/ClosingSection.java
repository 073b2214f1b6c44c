package io.bhealth.config;

import io.bhealth.model.ClosingPolicy;
import io.bhealth.model.HostGlob;
import java.util.List;

/** The keys under {@code closing}, with the top level's {@code mode}. */
final class ClosingSection {
  private ClosingSection() {}

  static ClosingPolicy read(Section closing, Value mode) {
    Value hosts = closing.get("hosts");
    return new ClosingPolicy(
        mode.oneOf("enforce", "observe").equals("enforce"),
        hosts.isAbsent() ? List.of(new HostGlob("*")) : HostPatterns.read(hosts),
        closing.get("max_hosts").integer(20, 1, 1_000_000),
        closing.get("max_share").share(0.1),
        closing.get("max_age").duration("1h", "1s", "30d"),
        closing.get("reopen").oneOf("auto", "never", "manual").equals("auto"));
  }
}
