package io.bhealth.model.fabric;

import io.bhealth.model.Count;

/**
 * A counter in a sweep.
 *
 * @param raw the last value read, unsigned
 * @param count its running total over all sweeps, through resets
 */
public record SweptCounter(long raw, Count count) {}
