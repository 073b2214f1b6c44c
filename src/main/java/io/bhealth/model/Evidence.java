package io.bhealth.model;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The rise behind a finding, with its window and load.
 *
 * @param from the reading before the first rise
 * @param to the reading after the last rise
 * @param worstHour the figure held against the limit
 * @param load the busier direction's share of the link's rate, if known
 */
public record Evidence(
    String counter,
    long amount,
    boolean lowerBound,
    long worstHour,
    Instant from,
    Instant to,
    @Nullable Double load) {}
