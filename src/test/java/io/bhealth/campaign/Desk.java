package io.bhealth.campaign;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The administrator, who knows the truth, and so scores each closure. A closed host is looked at
 * after 40 to 60 minutes, repaired if it is broken, cleared at both ends, and opened.
 */
final class Desk {
  /** A healthy host is left to the checker for so long after its links are back. */
  private static final int PATIENCE = 30;

  /** A closed host. The administrator takes a closure over for the length of a repair. */
  record Closure(int since, String comment, boolean byPerson, String trouble) {}

  /** A closure or an opening, as LSF logs it. */
  record Act(int minute, boolean closed, String comment, boolean byChecker) {}

  private final Cell cell;
  private final Map<Node, Dice> dice = new HashMap<>();
  private final Map<Node, List<Act>> log = new HashMap<>();

  Desk(Cell cell, Dice source) {
    this.cell = cell;
    for (Node node : cell.nodes) {
      dice.put(node, source.fork());
      log.put(node, new ArrayList<>());
    }
  }

  List<Act> logOf(Node node) {
    return log.get(node);
  }

  void close(Node node, String comment) {
    if (node.closure != null) {
      return;
    }
    Closure closure = new Closure(cell.minute, comment, false, node.trouble());
    set(node, closure, comment, true);
    if (node.isSound()) {
      cell.mistake(Measure.SOUND_CLOSED, node, comment);
    } else if (node.fault == null) {
      cell.score.add(Measure.DOWN_CLOSED, 1);
    }
    visitLater(node, closure, dice.get(node).between(40, 60));
  }

  /** The checker opens a host that it closed. */
  void reopen(Node node, String comment) {
    Closure closure = node.closure;
    if (closure != null && !closure.byPerson()) {
      set(node, null, comment, true);
      if (node.fault != null) {
        cell.mistake(
            Measure.REOPENED_BROKEN,
            node,
            "closed for " + closure.comment() + ", opened for " + comment);
      }
    }
  }

  /** For a reason that has nothing to do with the network. */
  void takeOutOfService(Node node, int until) {
    set(node, new Closure(cell.minute, "new memory", true, node.trouble()), "new memory", false);
    cell.at(until, () -> set(node, null, "done", false));
  }

  void findOverdueFault(Node node) {
    if (cell.minute >= node.fault.deadline() && node.closure == null) {
      repair(node);
    }
  }

  void countClosedMinute() {
    for (Node node : cell.nodes) {
      if (node.closure != null && !node.closure.byPerson() && node.isSound()) {
        cell.score.add(Measure.SOUND_MINUTES_CLOSED, node.closure.trouble(), 1);
      }
    }
  }

  private void visitLater(Node node, Closure closure, int minutes) {
    cell.playUntil(cell.minute + minutes + 1);
    cell.at(cell.minute + minutes, () -> visit(node, closure));
  }

  @SuppressWarnings("ReferenceEquality") // A later closure may look the same.
  private void visit(Node node, Closure closure) {
    if (node.closure != closure) {
      return;
    }
    if (node.fault != null) {
      repair(node);
    } else if (node.needed.stream().anyMatch(port -> cell.minute < port.initUntil + PATIENCE)) {
      visitLater(node, closure, 10);
    } else {
      cell.mistake(
          Measure.LEFT_CLOSED,
          node,
          "closed in minute %d for %s; now %s"
              .formatted(closure.since(), closure.comment(), cell.checker.opinionOf(node)));
      node.clearBothEnds();
      set(node, null, "nothing wrong", false);
    }
  }

  private void repair(Node node) {
    Fault fault = node.fault;
    Port port = fault.port;
    Dice own = dice.get(node);
    score(node);
    set(node, new Closure(cell.minute, "repair", true, node.trouble()), "repair", false);
    int done = cell.minute + own.between(3, 10);
    if (fault.kind == Fault.Kind.LOST_ADAPTER || fault.kind == Fault.Kind.HUNG_ADAPTER) {
      node.powerOff(done, own);
      port.guid = cell.newGuid();
    } else {
      port.fall(own, port.isTrained(), port.isTrained());
      port.stayDown(done);
    }
    fault.repair();
    cell.at(done, node::clearBothEnds);
    cell.at(
        Math.max(done, port.initUntil) + own.between(1, 15),
        () -> set(node, null, "repaired", false));
  }

  private void set(Node node, Closure closure, String comment, boolean byChecker) {
    node.closure = closure;
    log.get(node).add(new Act(cell.minute, closure != null, comment, byChecker));
    node.tell(
        "%s by %s: %s",
        closure == null ? "OPENED" : "CLOSED", byChecker ? "the checker" : "a person", comment);
    node.watch(cell.minute + Cell.AFTERMATH);
    if (closure == null) {
      node.followClosely(1);
    }
  }

  private void score(Node node) {
    Fault fault = node.fault;
    cell.score.add(Measure.FAULTS, fault.describe(), 1);
    if (!fault.isVisible()) {
      return;
    }
    cell.score.add(Measure.VISIBLE, 1);
    if (node.closure == null) {
      cell.mistake(
          Measure.MISSED,
          node,
          "on %s since minute %d; now %s"
              .formatted(fault.port.name, fault.onset, cell.checker.opinionOf(node)));
    } else {
      cell.score.add(Measure.CLOSED, 1);
      cell.score.minutesToClose.add(Math.max(0, node.closure.since() - fault.onset) + 1);
    }
  }
}
