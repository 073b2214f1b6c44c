package io.bhealth.store;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A time at which the poller could decide.
 *
 * @param lastSweep the time of the last sweep that it had examined
 */
public record Round(long id, Instant time, int clusterSize, @Nullable Instant lastSweep) {}
