package io.bhealth.model;

import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The keys under {@code lsf} that are about metrics.
 *
 * @param clusterName null for the name that {@code lsid} gives
 * @param intervals the sources to collect, and how often
 * @param maxJobs how many jobs of one source get series of their own
 */
public record LsfMetricsConfig(
    @Nullable String clusterName,
    Map<LsfSource, Duration> intervals,
    boolean perfmonAuto,
    int maxJobs) {}
