package io.bhealth.report.period;

import io.bhealth.model.CableId;
import io.bhealth.model.Finding;
import io.bhealth.model.Internal;
import io.bhealth.model.PortName;
import io.bhealth.model.fabric.SwitchPort;
import org.jspecify.annotations.Nullable;

/**
 * A cable with faults in a period, and what they cost.
 *
 * @param host null for a link between switches
 * @param near the switch end of a host's cable, if a sweep has shown it
 * @param far null for a host's cable
 * @param id what the cable said of itself at the time of the fault
 * @param closed the closures that it was the cause of
 * @param jobs how many met its faults
 */
@Internal
public record BadCable(
    @Nullable String host,
    @Nullable PortName port,
    @Nullable SwitchPort near,
    @Nullable SwitchPort far,
    @Nullable CableId id,
    Downtime closed,
    int jobs,
    Finding worst) {

  /** {@code n05 mlx5_0/1}, or a switch's port. */
  public String oneEnd() {
    return host == null ? String.valueOf(near) : host + (port == null ? "" : " " + port);
  }

  public @Nullable SwitchPort otherEnd() {
    return host == null ? far : near;
  }

  public @Nullable String serial() {
    return id == null || id.serial().isEmpty() ? null : id.serial();
  }

  /** {@code n05 mlx5_0/1 to leaf02 port 1}. */
  public String name() {
    return oneEnd() + (otherEnd() == null ? "" : " to " + otherEnd());
  }
}
