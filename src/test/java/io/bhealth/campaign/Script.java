package io.bhealth.campaign;

import io.bhealth.model.Labels;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Draws a cell's faults, look-alikes and large jobs before its first day. They begin in busy
 * spells, so that they overlap, and the days between can be skipped.
 */
final class Script {
  static final int PERIOD = 4 * Cell.DAY;
  private static final int SPELL = 4 * 60;
  private static final int FAULTS_IN_A_SPELL = 20;

  private final Cell cell;
  private final Dice dice;

  Script(Cell cell, Dice dice) {
    this.cell = cell;
    this.dice = dice;
  }

  void write() {
    for (int spell = 0; spell < cell.plan.spells(); spell++) {
      int start = spell * PERIOD + 2 * Cell.DAY;
      List<Episode> episodes = new ArrayList<>();
      for (LookAlike kind : LookAlike.values()) {
        Dice own = dice.fork();
        long count = Math.max(spell == 0 ? 1 : 0, own.poisson(kind.perSpell));
        for (int i = 0; i < count && cell.plan.lookAlikes().contains(kind); i++) {
          cell.score.add(Measure.LOOK_ALIKES, Labels.of(kind), 1);
          episodes.add(new Episode(cell, kind, start + own.between(0, SPELL), own.fork()).write());
        }
      }
      Dice own = dice.fork();
      faults(start, episodes, own);
      if (spell % 3 == 0) {
        wideJob(spell == 0 ? 64 : cell.nodes.size(), start, own.fork());
      }
      if (spell == 1) {
        cell.nodes.stream()
            .filter(node -> node.slots > 1)
            .forEach(node -> smallJobs(node, start, own.fork()));
      }
    }
  }

  /** A third strike a host in a look-alike, or within minutes of one. No host has two at once. */
  private void faults(int start, List<Episode> episodes, Dice own) {
    List<Port> cables = cell.nodes.stream().flatMap(node -> node.needed.stream()).toList();
    List<Episode> tied = new ArrayList<>();
    for (Episode episode : episodes) {
      // What many hosts share is the likelier to meet a fault.
      tied.addAll(Collections.nCopies(Math.min(8, episode.ports.size()), episode));
    }
    List<Node> taken = new ArrayList<>();
    while (taken.size() < FAULTS_IN_A_SPELL) {
      Episode beside = !tied.isEmpty() && own.chance(1 / 3.0) ? own.oneOf(tied) : null;
      Fault.Kind kind = own.oneOf(List.of(Fault.Kind.values()));
      List<Port> prone =
          (beside == null ? cables : beside.ports).stream().filter(kind::canStrike).toList();
      if (prone.isEmpty()) {
        continue;
      }
      Port port = own.oneOf(prone);
      int onset =
          beside == null ? start + own.between(0, SPELL) : beside.start + own.between(-3, 12);
      Node node = port.node;
      if (!taken.contains(node) && episodes.stream().noneMatch(episode -> episode.removes(node))) {
        taken.add(node);
        Fault fault = new Fault(kind, port, onset, own.fork());
        fault.foreshadow();
        cell.expect(node, onset, 1);
        cell.at(onset - 10, () -> keepBusy(node, onset + Cell.AFTERMATH));
        cell.at(onset, () -> strike(fault));
      }
    }
  }

  static void keepBusy(Node node, int until) {
    node.shortJobsUntil = Math.max(node.shortJobsUntil, until);
    node.watch(until);
  }

  private static void strike(Fault fault) {
    Port port = fault.port;
    port.node.fault = fault;
    port.node.tell("FAULT: %s on %s", Labels.of(fault.kind), port.name);
  }

  /** It runs for up to 30 days, unless one of its hosts is powered off. */
  private void wideJob(int hosts, int start, Dice own) {
    Node first = cell.nodes.get(own.between(0, cell.nodes.size() - hosts));
    cell.at(
        start - Cell.DAY,
        () ->
            cell.scheduler.start(
                cell.scheduler.freeFrom(first, hosts), own.between(2, 30) * Cell.DAY, own));
  }

  private void smallJobs(Node node, int start, Dice own) {
    cell.at(
        start - 60,
        () -> {
          for (int i = 0; i < 128 && cell.scheduler.isOpen(node); i++) {
            cell.scheduler.start(
                List.of(node), own.chance(0.1) ? Cell.DAY : own.between(10, SPELL), own);
          }
        });
  }
}
