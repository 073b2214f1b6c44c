package io.bhealth.judge;

import io.bhealth.model.fabric.CableStep;
import java.util.List;
import java.util.Map;

/**
 * The notable steps that sweeps saw around a job, oldest first.
 *
 * @param hostSteps at the switch end of its hosts' cables, by host
 * @param linkSteps between any two switches
 * @param sweeps may be empty if there are no {@code linkSteps}
 */
public record FabricEvidence(
    Map<String, List<CableStep>> hostSteps, List<CableStep> linkSteps, SweepSeries sweeps) {}
