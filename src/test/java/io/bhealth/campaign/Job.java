package io.bhealth.campaign;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A job, with the truth about what rose while it was alone on a host. */
final class Job {
  /** A counter at the host's or the switch's end of an adapter's cable. */
  record Place(String guid, boolean atSwitch, String counter) {}

  final long id;
  final List<Node> nodes;
  final double load;
  final Map<Place, Long> roseAlone = new HashMap<>();
  boolean running;

  Job(long id, List<Node> nodes, double load) {
    this.id = id;
    this.nodes = nodes;
    this.load = load;
  }
}
