package io.bhealth.store;

import io.bhealth.model.Verdict;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which jobs to list; null and empty mean any.
 *
 * @param since only jobs that ran at or after this time
 * @param host as the host names itself; several are parted by commas
 */
public record JobFilter(
    @Nullable Instant since,
    @Nullable String user,
    @Nullable String host,
    Set<Verdict> verdicts,
    int limit,
    int offset) {}
