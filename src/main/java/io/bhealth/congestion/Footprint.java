package io.bhealth.congestion;

import io.bhealth.model.fabric.FabricEnd;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where and when a job can have put traffic on the fabric.
 *
 * @param plugs the switch ports that its hosts hang on
 * @param exits the ports by which its routes leave one switch for another
 * @param routesKnown whether {@code exits} is complete
 * @param busyTime the sum over its ports of load times duration; null if any load is unknown
 * @param sharesHosts whether other jobs ran on its hosts
 * @param throttled whether its adapters acted on congestion notices
 * @param marked whether its adapters received packets that a congested switch had marked
 */
public record Footprint(
    Instant start,
    Instant end,
    Set<FabricEnd> plugs,
    Set<FabricEnd> exits,
    boolean routesKnown,
    @Nullable Duration busyTime,
    boolean sharesHosts,
    boolean throttled,
    boolean marked) {}
