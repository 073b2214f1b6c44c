package io.bhealth.campaign;

import io.bhealth.sim.Counters;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.IntConsumer;

/** Draws a cell's faults and look-alikes before its first day, and puts them on its agenda. */
final class Script {
  private static final int DAY = 24 * 60;

  private final Cell cell;
  private final Dice dice;

  Script(Cell cell, Dice dice) {
    this.cell = cell;
    this.dice = dice;
  }

  void write() {
    faults();
    cell.nodes.stream().filter(node -> dice.chance(0.25)).forEach(this::oldTotals);
    every(40, "reboots", this::reboot);
    every(200, "switch restarts", this::switchRestart);
    every(80, "foreign resets", this::foreignReset);
    every(100, "congestion", this::congestion);
    every(200, "upstream errors", this::upstreamErrors);
    every(100, "dying peers", this::dyingPeer);
    every(40, "stray errors", this::strayErrors);
  }

  /** A host has at most one fault in two days, so that each is over before the next. */
  private void faults() {
    int periods = cell.minutes / (2 * DAY);
    Set<Integer> taken = new HashSet<>();
    Fault.Kind[] kinds = Fault.Kind.values();
    for (int i = 0; i < cell.hostDays() / 16; i++) {
      int slot;
      do {
        slot = dice.between(0, periods * cell.nodes.size() - 1);
      } while (!taken.add(slot));
      Node node = cell.nodes.get(slot / periods);
      int onset = slot % periods * 2 * DAY + dice.between(60, 20 * 60);
      Fault fault = new Fault(kinds[i % kinds.length], onset, dice.fork());
      cell.expect(node, onset, 1);
      cell.at(onset, () -> node.fault = fault);
    }
  }

  private void every(int hostDays, String name, IntConsumer episode) {
    for (long i = dice.poisson((double) cell.hostDays() / hostDays); i > 0; i--) {
      cell.score.add("look-alike: " + name, 1);
      episode.accept(dice.between(60, cell.minutes - 6 * 60));
    }
  }

  private void oldTotals(Node node) {
    cell.score.add("look-alike: old totals", 1);
    for (Counters end : List.of(node.host, node.atSwitch)) {
      end.raise(Counters.SYMBOL, (long) dice.logUniform(1, 3e5));
      end.raise(Counters.RECEIVE, (long) dice.logUniform(1, 1e4));
      end.raise(Counters.DOWNED, dice.between(0, 30));
    }
  }

  /** One host or all on a leaf; sometimes several times over, as for new firmware. */
  private void reboot(int start) {
    Node first = anyNode();
    List<Node> nodes = dice.chance(0.1) ? onLeaf(first.leaf()) : List.of(first);
    for (int times = dice.chance(0.25) ? 3 : 1; times > 0; times--) {
      int length = dice.between(3, 20);
      int up = start + length;
      for (Node node : nodes) {
        Dice own = dice.fork();
        cell.expect(node, start, length);
        cell.at(start, () -> cell.powerOff(node, up, own));
        // The firmware brings the link up, and the driver resets it.
        cell.at(up - 1, () -> node.drop(own, false, true));
      }
      start = up + dice.between(2, 30);
    }
  }

  private void switchRestart(int start) {
    int leaf = anyNode().leaf();
    for (int times = dice.chance(0.25) ? 2 : 1; times > 0; times--) {
      int from = start;
      int length = dice.between(2, 8);
      Dice own = dice.fork();
      onLeaf(leaf).forEach(node -> cell.expect(node, from, length));
      cell.at(from, () -> cell.restartLeaf(leaf, from + length, own));
      start += length + dice.between(5, 120);
    }
  }

  private void foreignReset(int start) {
    Node first = anyNode();
    for (Node node : dice.chance(0.2) ? onLeaf(first.leaf()) : List.of(first)) {
      cell.expect(node, start, 1);
      cell.at(start, node::clearBothEnds);
    }
  }

  private void congestion(int start) {
    double discards = dice.logUniform(1, 1e4);
    during(
        anyNode(),
        start,
        (node, own) -> {
          node.raise(false, Counters.WAIT, (long) own.logUniform(1e7, 4e9));
          node.raise(true, Counters.WAIT, (long) own.logUniform(1e7, 4e9));
          node.raise(true, Counters.DISCARDS, own.poisson(discards));
        });
  }

  /** A bad link from a spine spoils packets, which reach the leaf's hosts marked as bad. */
  private void upstreamErrors(int start) {
    int leaf = anyNode().leaf();
    double rate = dice.logUniform(10, 1e4);
    for (Node victim : onLeaf(leaf)) {
      during(
          victim,
          start,
          (node, own) -> {
            long packets = own.poisson(rate);
            cell.leafUplinks.get(leaf - 1).raise(Counters.SYMBOL, packets);
            cell.leafUplinks.get(leaf - 1).raise(Counters.RECEIVE, packets);
            node.switchChanged = true;
            node.raise(false, Counters.UPSTREAM, packets);
            node.raise(false, "packet_seq_err", packets);
          });
    }
  }

  private void dyingPeer(int start) {
    during(
        anyNode(),
        start,
        (node, own) -> {
          node.raise(false, "local_ack_timeout_err", (long) own.logUniform(10, 1e5));
          node.raise(false, "req_transport_retries_exceeded", own.between(0, 64));
          node.raise(false, "req_cqe_flush_error", own.between(0, 5000));
        });
  }

  /** A healthy link's rare errors. */
  private void strayErrors(int start) {
    Node node = anyNode();
    boolean switchEnd = dice.chance(0.5);
    int count = dice.between(1, 3);
    cell.expect(node, start, 1);
    cell.at(start, () -> node.raise(switchEnd, Counters.SYMBOL, count));
  }

  private void during(Node node, int start, BiConsumer<Node, Dice> eachMinute) {
    int length = dice.between(2, 12);
    Dice own = dice.fork();
    cell.expect(node, start, length);
    for (int minute = start; minute < start + length; minute++) {
      cell.at(
          minute,
          () -> {
            if (node.liveLanes(cell.minute) > 0) {
              eachMinute.accept(node, own);
            }
          });
    }
  }

  private Node anyNode() {
    return cell.nodes.get(dice.between(0, cell.nodes.size() - 1));
  }

  private List<Node> onLeaf(int leaf) {
    return cell.nodes.subList(4 * leaf - 4, 4 * leaf);
  }
}
