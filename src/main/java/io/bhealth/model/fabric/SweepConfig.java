package io.bhealth.model.fabric;

import io.bhealth.model.PortName;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The keys under {@code sweep}.
 *
 * @param interval null if the poller takes no sweeps of its own accord
 * @param timeout for each run of a tool
 * @param subnets a local port on each subnet; empty for the one that the tools choose
 */
public record SweepConfig(
    @Nullable Duration interval,
    Duration timeout,
    List<PortName> subnets,
    @Nullable Path nodeNameMap,
    boolean clearNearLimit,
    boolean routes) {}
