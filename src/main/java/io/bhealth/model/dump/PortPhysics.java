package io.bhealth.model.dump;

import io.bhealth.model.CableId;
import io.bhealth.model.Internal;
import io.bhealth.model.Observation;
import io.bhealth.model.fabric.FabricEnd;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a dump says of a port's signal and its cable.
 *
 * @param readings with neither port nor time. A rate is the average since some clear
 */
@Internal
public record PortPhysics(FabricEnd end, @Nullable CableId cable, List<Observation> readings) {}
