package io.bhealth.model.fabric;

import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * What the tools saw of the fabric.
 *
 * @param values raw and unsigned, by sysfs counter name; a counter that was not read is absent
 * @param problems why the reading is partial; empty if it is whole
 */
public record FabricReading(
    Instant time,
    List<FabricPort> ports,
    Map<FabricEnd, Map<String, Long>> values,
    List<String> problems) {}
