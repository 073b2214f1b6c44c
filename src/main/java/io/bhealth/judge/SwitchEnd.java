package io.bhealth.judge;

import io.bhealth.model.fabric.CableStep;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What sweeps saw at the switch end of a host's cables.
 *
 * @param steps the notable ones of the last day, oldest first
 * @param lastSweep null if there has been none
 * @param bootKnownBy by when, on the poller's clock, the host's present boot had surely begun
 */
public record SwitchEnd(List<CableStep> steps, @Nullable Instant lastSweep, Instant bootKnownBy) {
  public static final SwitchEnd UNSEEN = new SwitchEnd(List.of(), null, Instant.EPOCH);

  /** No host reboots and brings its links up again in less. */
  private static final Duration SHORTEST_REBOOT = Duration.ofMinutes(2);

  /** Whether a host's records, the last of them heard then, rule out a reboot in the step. */
  public static boolean stayedUp(CableStep step, Instant bootKnownBy, Instant heard) {
    Instant needed = step.link().state().isUp() ? step.to().minus(SHORTEST_REBOOT) : step.to();
    return !bootKnownBy.isAfter(step.from()) && !heard.isBefore(needed);
  }
}
