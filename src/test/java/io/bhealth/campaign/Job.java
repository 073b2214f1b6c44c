package io.bhealth.campaign;

import java.util.HashMap;
import java.util.Map;

/** A job on one host, with the truth about what rose while it ran. */
final class Job {
  /** A counter at the host's or the switch's end. */
  record Place(boolean atSwitch, String counter) {}

  final long id;
  final Node node;
  final int end;
  final double load;
  final Map<Place, Long> roseAlone = new HashMap<>();
  boolean running = true;

  Job(long id, Node node, int end, double load) {
    this.id = id;
    this.node = node;
    this.end = end;
    this.load = load;
  }

  /** Whether it is wrong to say that so many errors were this job's alone. */
  boolean isWronglyBlamedFor(Place place, long amount) {
    return amount > roseAlone.getOrDefault(place, 0L);
  }
}
