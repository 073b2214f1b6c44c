package io.bhealth.lsf;

/**
 * A closure or an opening in a host's history.
 *
 * @param comment empty if there was none; LSF may drop a blank where it wraps a line
 * @param ours whether bhealth wrote the comment
 */
public record HostEvent(boolean closed, String administrator, String comment, boolean ours) {}
