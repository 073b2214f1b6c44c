package io.bhealth.store;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A sweep as lists show it.
 *
 * @param name makes it a baseline
 * @param load what the person who took it said the fabric had been doing
 * @param forwarding names its forwarding tables, if it has any
 * @param imported whether it was made from an ibdiagnet dump
 */
public record SweepRow(
    long id,
    Instant time,
    @Nullable String name,
    @Nullable String load,
    boolean partial,
    int portCount,
    @Nullable String forwarding,
    boolean imported) {}
