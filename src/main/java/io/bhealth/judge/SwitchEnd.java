package io.bhealth.judge;

import io.bhealth.model.fabric.CableStep;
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
}
