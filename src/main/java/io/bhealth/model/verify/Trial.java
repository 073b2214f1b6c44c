package io.bhealth.model.verify;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What someone set out to verify a host with.
 *
 * @param user who runs the load
 * @param command the load's command line, for people to read
 * @param note what was changed
 * @param required the shortest load that proves anything
 * @param began by the system clock of the host, which is only compared with the times of sweeps
 */
public record Trial(
    String user, String command, @Nullable String note, Duration required, Instant began) {}
