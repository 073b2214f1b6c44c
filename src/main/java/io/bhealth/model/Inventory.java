package io.bhealth.model;

import java.util.ArrayList;
import java.util.List;

/**
 * A host's ports.
 *
 * @param excluded those that the site has bhealth ignore, kept only to be known when renamed
 */
@Internal
public record Inventory(List<PortStatus> ports, List<PortStatus> excluded) {
  public static final Inventory NONE = new Inventory(List.of(), List.of());

  public List<PortStatus> all() {
    List<PortStatus> all = new ArrayList<>(ports);
    all.addAll(excluded);
    return all;
  }

  /** After {@code check --accept}: each port is still itself, and has no best. */
  public Inventory accepted() {
    return new Inventory(withoutBests(ports), withoutBests(excluded));
  }

  private static List<PortStatus> withoutBests(List<PortStatus> ports) {
    return ports.stream().map(port -> port.expecting(null, null)).toList();
  }
}
