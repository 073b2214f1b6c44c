package io.bhealth.judge;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A sweep, without its contents.
 *
 * @param forwarding equal for sweeps that found the same tables; null if it has none
 */
public record SweepMark(long id, Instant time, boolean partial, @Nullable String forwarding) {}
