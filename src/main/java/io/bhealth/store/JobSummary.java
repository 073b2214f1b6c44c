package io.bhealth.store;

import io.bhealth.model.JobId;
import io.bhealth.model.Verdict;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A job's latest dispatch as lists show it.
 *
 * @param headline its worst finding in a few words
 */
public record JobSummary(
    JobId id,
    @Nullable String user,
    @Nullable String queue,
    @Nullable String name,
    @Nullable String status,
    Verdict verdict,
    boolean running,
    Instant start,
    Instant end,
    int hostCount,
    @Nullable String headline) {}
