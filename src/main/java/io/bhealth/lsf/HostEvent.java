package io.bhealth.lsf;

import io.bhealth.model.Internal;

/**
 * A closure or an opening in a host's history.
 *
 * @param comment empty if there was none; LSF may drop a blank where it wraps a line
 * @param ours whether bhealth wrote the comment
 * @param time such as {@code Dec 29 03:35:41}, in a zone that LSF does not name; empty if unknown
 */
public record HostEvent(
    boolean closed, String administrator, String comment, boolean ours, @Internal String time) {
  public HostEvent(boolean closed, String administrator, String comment, boolean ours) {
    this(closed, administrator, comment, ours, "");
  }
}
