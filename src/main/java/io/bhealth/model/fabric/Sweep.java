package io.bhealth.model.fabric;

import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * The whole fabric at one time.
 *
 * @param problems why it is partial; empty if it is whole
 * @param restarted the GUIDs of the switches that restarted since the sweep before
 */
public record Sweep(
    Instant time,
    NavigableMap<FabricEnd, SweptPort> ports,
    List<String> problems,
    Set<String> restarted) {
  public Optional<SweptPort> peerOf(SweptPort port) {
    return Optional.ofNullable(port.port().peer()).map(ports::get);
  }

  /** The same sweep, with some ports marked as cleared or about to be. */
  public Sweep with(SweptPort.Clearing clearing, Collection<FabricEnd> ends) {
    NavigableMap<FabricEnd, SweptPort> marked = new TreeMap<>(ports);
    ends.forEach(end -> marked.computeIfPresent(end, (unused, port) -> port.with(clearing)));
    return new Sweep(time, marked, problems, restarted);
  }
}
