package io.bhealth.model;

/**
 * Names one run of a job within a host's state.
 *
 * @param sequence that of the record which opened the run, or of the only record if none did
 */
public record RunRef(JobId job, Caller caller, long sequence) {}
