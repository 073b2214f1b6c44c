package io.bhealth.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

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

  /**
   * After {@code check --accept}: each port is still itself, has no best, and leaves a name to the
   * port that has it now.
   */
  public Inventory accepted() {
    return new Inventory(afresh(ports), afresh(excluded));
  }

  private List<PortStatus> afresh(List<PortStatus> some) {
    Set<PortName> taken =
        all().stream()
            .filter(port -> port.link().state() != LinkState.MISSING)
            .map(PortStatus::name)
            .collect(Collectors.toSet());
    return some.stream()
        .map(port -> port.expecting(null, null).with(port.traits().notNamed(taken)))
        .toList();
  }
}
