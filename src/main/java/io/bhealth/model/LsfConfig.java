package io.bhealth.model;

import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The keys under {@code lsf}. With neither directory nor profile, commands come from PATH.
 *
 * @param hostsInterval how often {@code bhosts} is asked when no decision waits on it
 * @param jobsInterval how often {@code bjobs} and {@code bhist} are asked
 * @param lockId closes with {@code hclose -i}, on an LSF that has lock ids
 */
public record LsfConfig(
    @Nullable Path binDir,
    @Nullable Path profile,
    Duration timeout,
    Duration hostsInterval,
    Duration jobsInterval,
    @Nullable String lockId) {}
