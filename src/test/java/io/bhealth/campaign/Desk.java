package io.bhealth.campaign;

import io.bhealth.model.Labels;
import java.util.HashMap;
import java.util.Map;

/**
 * The administrator, who knows the truth, and so scores each closure. A closed host is looked at
 * after 40 to 60 minutes, repaired if it is broken, cleared at both ends, and opened.
 */
final class Desk {
  /**
   * A closed host.
   *
   * @param comment null if the administrator closed it
   */
  record Closure(int since, String comment, boolean inOutage, boolean repairing) {}

  private final Cell cell;
  private final Dice dice;
  private final Map<Node, Closure> closures = new HashMap<>();

  Desk(Cell cell, Dice dice) {
    this.cell = cell;
    this.dice = dice;
  }

  Closure closureOf(Node node) {
    return closures.get(node);
  }

  void close(Node node, String comment) {
    if (closures.containsKey(node)) {
      return;
    }
    boolean outage = node.fault == null && cell.isLeafDown(node.leaf());
    Closure closure = new Closure(cell.minute, comment, outage, false);
    closures.put(node, closure);
    if (node.fault == null && !outage) {
      cell.note("false closures", node, comment);
    }
    visitLater(node, closure, dice.between(40, 60));
  }

  /** The checker opens a host that it closed. */
  void reopen(Node node) {
    Closure closure = closures.get(node);
    if (closure != null && !closure.repairing()) {
      closures.remove(node);
      if (closure.inOutage()) {
        cell.score.add("closed in a switch restart, and reopened unaided", 1);
      } else if (node.fault != null) {
        cell.score.add("reopened while still broken", 1);
      }
    }
  }

  void findOverdueFault(Node node) {
    if (cell.minute >= node.fault.deadline() && !closures.containsKey(node)) {
      repair(node, null);
    }
  }

  private void visitLater(Node node, Closure closure, int minutes) {
    node.watch(cell.minute + minutes + 1);
    cell.at(cell.minute + minutes, () -> visit(node, closure));
  }

  private void visit(Node node, Closure closure) {
    if (!closure.equals(closures.get(node))) {
      return;
    }
    if (node.fault != null) {
      repair(node, closure);
    } else if (cell.minute < Math.max(node.downUntil, node.offUntil) + 30) {
      visitLater(node, closure, 10);
    } else {
      if (closure.inOutage()) {
        cell.note("false closures", node, "left closed after a restart: " + closure.comment());
      }
      node.clearBothEnds();
      open(node);
    }
  }

  private void repair(Node node, Closure closure) {
    score(node, closure);
    closures.put(
        node, new Closure(cell.minute, closure == null ? null : closure.comment(), false, true));
    int done = cell.minute + dice.between(3, 10);
    if (node.adapterLost) {
      cell.powerOff(node, done, dice);
    } else {
      node.drop(dice, true, true);
      node.downUntil = Math.max(node.downUntil, done);
    }
    node.fault = null;
    node.lanes = 4;
    node.adapterLost = false;
    int opening = done + dice.between(1, 15);
    node.watch(opening);
    cell.at(done, node::clearBothEnds);
    cell.at(opening, () -> open(node));
  }

  private void open(Node node) {
    closures.remove(node);
    node.hostChanged = true;
    node.watch(cell.minute + Cell.AFTERMATH);
  }

  private void score(Node node, Closure closure) {
    Fault fault = node.fault;
    boolean marginal = fault.kind == Fault.Kind.MARGINAL;
    String kind =
        marginal
            ? "marginal, " + (fault.errorsPerHour < 120 ? "under" : "over") + " 120 errors an hour"
            : Labels.of(fault.kind);
    cell.score.add(kind + ": planted", 1);
    cell.score.add(kind + ": closed", closure == null ? 0 : 1);
    if (marginal) {
      return;
    }
    if (!fault.visible && closure == null) {
      cell.note("faults that neither end could see", node, kind);
      return;
    }
    cell.score.add("faults", 1);
    if (closure == null) {
      cell.note("missed faults", node, kind + " at " + (long) fault.errorsPerHour + " an hour");
    } else {
      cell.score.minutesToClose.add(Math.max(0, closure.since() - fault.onset) + 1);
    }
  }
}
