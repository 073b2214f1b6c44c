package io.bhealth.model;

/**
 * A row of the {@link Catalogue} for an event of a host that is nothing to do with the network. It
 * has no limits, and is an {@link OtherCause} of the jobs that ran then.
 */
@Internal
public record Mishap(String name, OtherCause.Kind kind, OtherCause.Effect effect) {}
