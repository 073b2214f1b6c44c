package io.bhealth.model;

/** A link seen to differ from how it was last seen. The first sight of a port is from unknown. */
public record LinkChange(PortName port, Link from, Link to, Moment at) {
  /** False for a first sight, and for a link that went from one way of being down to another. */
  public boolean isMaterial() {
    return from.state() != LinkState.UNKNOWN && !(from.state().isDown() && to.state().isDown());
  }
}
