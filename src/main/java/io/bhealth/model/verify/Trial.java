package io.bhealth.model.verify;

import io.bhealth.model.Internal;
import io.bhealth.model.PortName;
import io.bhealth.model.PortStatus;
import io.bhealth.model.Traffic;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What someone set out to verify a host with.
 *
 * @param user who runs the load
 * @param command the load's command line, for people to read
 * @param note what was changed
 * @param required the shortest load that proves anything
 * @param began by the system clock of the host, which is only compared with the times of sweeps
 * @param minLoad the least share of its rate that a port must carry
 * @param ports those to prove; if empty, all that are in use
 */
public record Trial(
    String user,
    String command,
    @Nullable String note,
    Duration required,
    Instant began,
    double minLoad,
    List<PortName> ports) {

  /** Of all ports, with any load that is not idle. */
  public Trial(
      String user, String command, @Nullable String note, Duration required, Instant began) {
    this(user, command, note, required, began, Traffic.IDLE_SHARE, List.of());
  }

  /** Whether a port has to prove itself. */
  @Internal
  public boolean tries(PortStatus port) {
    return ports.isEmpty() ? port.isInUse() && !port.onlyWarns() : ports.contains(port.name());
  }
}
