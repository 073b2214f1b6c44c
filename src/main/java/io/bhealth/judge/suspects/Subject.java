package io.bhealth.judge.suspects;

import io.bhealth.model.fabric.Cable;
import io.bhealth.model.fabric.SwitchPort;

/** What can be a suspect. */
public sealed interface Subject {
  String name();

  /** A host, with both ends of its cables. */
  record Host(String name) implements Subject {}

  /** A cable that leads to no known host: most are between switches. */
  record Wire(Cable cable) implements Subject {
    /** The same from either end. */
    public static Wire of(Cable seen) {
      SwitchPort near = seen.switchPort();
      SwitchPort far = seen.farSwitch();
      if (far == null) {
        return new Wire(new Cable(Cable.End.SWITCH, near, null, seen.farName()));
      }
      return near.end().compareTo(far.end()) <= 0
          ? new Wire(new Cable(Cable.End.SWITCH, near, far, far.name()))
          : new Wire(new Cable(Cable.End.SWITCH, far, near, near.name()));
    }

    @Override
    public String name() {
      return cable + (cable.isBetweenSwitches() ? "" : " to " + cable.farName());
    }
  }
}
