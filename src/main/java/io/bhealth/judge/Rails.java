package io.bhealth.judge;

import io.bhealth.model.Expectation;
import io.bhealth.model.Internal;
import io.bhealth.model.PortWindow;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Which of two hosts' ports are alike. */
@Internal
public final class Rails {
  private Rails() {}

  /** Another host's port of the same name, or else in the same place among as many ports. */
  public static Optional<PortWindow> like(PortWindow port, HostRun run, HostRun other) {
    List<PortWindow> own = run.ports();
    List<PortWindow> others = other.ports();
    if (own.size() != others.size()) {
      return Optional.empty();
    }
    return others.stream()
        .filter(one -> one.name().equals(port.name()))
        .findFirst()
        .or(
            () ->
                Optional.of(
                    others.get(own.stream().map(PortWindow::name).toList().indexOf(port.name()))));
  }

  /**
   * A host's fastest ports, without those that a rule calls dispensable. The rest are for storage.
   */
  static List<PortWindow> forCompute(HostRun run) {
    double fastest = run.ports().stream().mapToDouble(Rails::rate).max().orElse(0);
    return run.ports().stream()
        .filter(port -> rate(port) == fastest && !port.status().onlyWarns())
        .toList();
  }

  /** What it should run at. */
  private static double rate(PortWindow port) {
    Expectation expected = port.status().expected();
    return Math.max(
        Objects.requireNonNullElse(port.status().link().rateGbps(), 0.0),
        expected == null ? 0 : Objects.requireNonNullElse(expected.rateGbps(), 0.0));
  }
}
