package io.bhealth.model;

import java.time.Instant;
import java.util.List;

/** Puts what was stored under a port's former names under the name that it has in a later look. */
@Internal
public record PastNames(List<PortStatus> ports) {
  /** Today's name of the port that had this name at that time. */
  public PortName today(PortName name, Instant then) {
    PortName today = name;
    Instant until = Instant.MAX;
    for (PortStatus port : ports) {
      for (PortTraits.FormerName former : port.traits().formerNames()) {
        if (former.name().equals(name)
            && former.until().isAfter(then)
            && former.until().isBefore(until)) {
          today = port.name();
          until = former.until();
        }
      }
    }
    return today;
  }

  public List<Rise> rises(List<Rise> rises) {
    return rises.stream().map(rise -> rise.on(today(rise.port(), rise.to().time()))).toList();
  }

  public List<LinkChange> changes(List<LinkChange> changes) {
    return changes.stream()
        .map(
            change ->
                new LinkChange(
                    today(change.port(), change.at().time()),
                    change.from(),
                    change.to(),
                    change.at()))
        .toList();
  }
}
