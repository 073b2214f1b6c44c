package io.bhealth.model;

/**
 * A row of the {@link Catalogue} for an event of a host that is nothing to do with the network. It
 * has no limits, and is an {@link OtherCause} of the jobs that ran then.
 *
 * @param endsProcesses whether a job may die of it
 */
@Internal
public record Mishap(String name, OtherCause.Kind kind, boolean endsProcesses) {}
