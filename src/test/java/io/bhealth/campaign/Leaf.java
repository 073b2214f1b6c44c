package io.bhealth.campaign;

import io.bhealth.sim.Counters;
import java.util.ArrayList;
import java.util.List;

/** A leaf switch, with a cable to each of two spines. */
final class Leaf {
  /** A cable to a spine. */
  static final class Uplink {
    final Counters atLeaf = new Counters();
    final Counters atSpine = new Counters();
  }

  final Cell cell;
  final int number;
  final List<Port> ports = new ArrayList<>();
  final List<Uplink> uplinks = List.of(new Uplink(), new Uplink());
  int downUntil;

  private int lastPort;

  Leaf(Cell cell, int number) {
    this.cell = cell;
    this.number = number;
  }

  void plug(Port port) {
    ports.add(port);
    moveToSparePort(port);
  }

  void moveToSparePort(Port port) {
    port.leafPort = ++lastPort;
    port.atSwitch.powerOn();
    port.switchWords = 0;
  }

  List<Node> nodes() {
    return ports.stream().map(port -> port.node).distinct().toList();
  }

  boolean isDown() {
    return cell.minute < downUntil;
  }

  /** Its links do not all return at once. */
  void restart(int until, Dice dice) {
    for (Uplink uplink : uplinks) {
      uplink.atLeaf.powerOn();
      uplink.atSpine.raise(Counters.DOWNED, isDown() ? 0 : 1);
    }
    downUntil = Math.max(downUntil, until);
    for (Port port : ports) {
      port.fall(dice, port.isTrained(), false);
      port.stayDown(until + (dice.chance(0.2) ? 1 : 0));
      port.atSwitch.powerOn();
      port.switchWords = 0;
    }
    cell.fabricChanged = true;
  }
}
