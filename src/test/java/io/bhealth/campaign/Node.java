package io.bhealth.campaign;

import io.bhealth.sim.Counters;
import java.util.ArrayList;
import java.util.List;

/** A host with its one cable, as it truly is. */
final class Node {
  static final double BITS_PER_MINUTE = 400e9 * 60;

  final String name;
  final int number;
  final Counters host = new Counters();
  final Counters atSwitch = new Counters();
  final List<Job> jobs = new ArrayList<>();

  Fault fault;
  int lanes = 4;
  boolean adapterLost;
  int boots;
  long words;

  /** Each is the first minute in which the condition is over. */
  int offUntil;

  int downUntil;
  int watchedUntil;

  /** Whether either end has changed since a checker last looked there. */
  boolean hostChanged;

  boolean switchChanged;

  Node(int number) {
    this.number = number;
    this.name = "n" + number;
  }

  int leaf() {
    return (number + 3) / 4;
  }

  boolean isOn(int minute) {
    return minute >= offUntil;
  }

  /** The lanes that carry traffic: none while the link is down. */
  int liveLanes(int minute) {
    return isOn(minute) && minute >= downUntil && !adapterLost ? lanes : 0;
  }

  double load() {
    double load = 0;
    for (Job job : jobs) {
      load += job.load;
    }
    return Math.min(1, load);
  }

  /** Says whether the counter moved. */
  boolean raise(boolean switchEnd, String counter, long amount) {
    if (amount == 0) {
      return false;
    }
    if (jobs.size() == 1) {
      jobs.get(0).roseAlone.merge(new Job.Place(switchEnd, counter), amount, Long::sum);
    }
    boolean moved = (switchEnd ? atSwitch : host).raise(counter, amount);
    switchChanged |= moved && switchEnd;
    hostChanged |= moved && !switchEnd;
    return moved;
  }

  /** The link goes down, untidily: an end that has power may count errors as the signal fades. */
  void drop(Dice dice, boolean hostCounts, boolean switchCounts) {
    for (boolean switchEnd : List.of(false, true)) {
      long noise = dice.chance(0.5) ? 0 : Math.round(dice.logUniform(1, 1e5));
      if (switchEnd ? switchCounts : hostCounts) {
        raise(switchEnd, Counters.DOWNED, 1);
        raise(switchEnd, Counters.SYMBOL, noise);
      }
    }
  }

  void clearBothEnds() {
    host.clear();
    atSwitch.clear();
    hostChanged = true;
    switchChanged = true;
  }

  void watch(int until) {
    watchedUntil = Math.max(watchedUntil, until);
  }
}
