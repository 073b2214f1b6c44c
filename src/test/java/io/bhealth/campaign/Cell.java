package io.bhealth.campaign;

import io.bhealth.sim.Counters;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Sixteen hosts on four leaves, played minute by minute under one checker. */
final class Cell {
  static final int LEAVES = 4;

  /** How long after an episode its hosts are still followed closely. */
  static final int AFTERMATH = 20;

  final List<Node> nodes = IntStream.rangeClosed(1, 4 * LEAVES).mapToObj(Node::new).toList();
  final List<Counters> leafUplinks = Stream.generate(Counters::new).limit(LEAVES).toList();
  final List<Counters> spinePorts = Stream.generate(Counters::new).limit(LEAVES).toList();
  final Score score = new Score();
  final Desk desk;
  final Scheduler scheduler;
  final int minutes;
  int minute;

  private final long seed;
  private final Map<Integer, List<Runnable>> agenda = new HashMap<>();
  private final Map<Node, TreeSet<Integer>> episodes = new HashMap<>();
  private final int[] leafDownUntil = new int[LEAVES + 1];

  Cell(long seed, int days) {
    this.seed = seed;
    this.minutes = days * 24 * 60;
    Dice dice = new Dice(seed);
    this.desk = new Desk(this, dice.fork());
    this.scheduler = new Scheduler(this, dice.fork());
    nodes.forEach(node -> episodes.put(node, new TreeSet<>(Set.of(2 * minutes))));
    new Script(this, dice).write();
  }

  Score play(Checker checker) throws IOException {
    for (minute = 0; minute < minutes; minute++) {
      agenda.getOrDefault(minute, List.of()).forEach(Runnable::run);
      for (Node node : nodes) {
        if (node.fault != null) {
          node.watch(minute + AFTERMATH);
          node.fault.act(node, minute);
          desk.findOverdueFault(node);
        }
        node.words += (long) (Node.BITS_PER_MINUTE / 32 * node.load() * node.liveLanes(minute) / 4);
        scheduler.turn(node, checker);
      }
      checker.afterMinute();
    }
    checker.finish();
    score.add("host-days", hostDays());
    return score;
  }

  int hostDays() {
    return nodes.size() * minutes / (24 * 60);
  }

  void at(int when, Runnable event) {
    agenda.computeIfAbsent(when, unused -> new ArrayList<>()).add(event);
  }

  /** Ends a host's quiet stretch a sweep's interval before something happens to it. */
  void expect(Node node, int start, int length) {
    episodes.get(node).add(start);
    at(start - 6, () -> node.watch(start + length + AFTERMATH));
  }

  int nextEpisode(Node node) {
    return episodes.get(node).ceiling(minute);
  }

  /** Its jobs die with no post-exec. */
  void powerOff(Node node, int until, Dice dice) {
    node.jobs.forEach(job -> job.running = false);
    node.jobs.clear();
    node.drop(dice, false, true);
    node.host.powerOn();
    node.words = 0;
    node.boots++;
    node.offUntil = Math.max(node.offUntil, until);
  }

  void restartLeaf(int leaf, int until, Dice dice) {
    leafDownUntil[leaf] = Math.max(leafDownUntil[leaf], until);
    leafUplinks.get(leaf - 1).powerOn();
    spinePorts.get(leaf - 1).raise(Counters.DOWNED, 1);
    for (Node node : nodes.subList(4 * leaf - 4, 4 * leaf)) {
      node.drop(dice, node.liveLanes(minute) > 0, false);
      node.downUntil = Math.max(node.downUntil, until);
      node.atSwitch.powerOn();
      node.switchChanged = true;
    }
  }

  boolean isLeafDown(int leaf) {
    return minute < leafDownUntil[leaf];
  }

  /** A checker says that so many errors were this job's alone. */
  void blame(Job job, Job.Place place, long amount) {
    score.add("rises called one job's alone", 1);
    if (job.isWronglyBlamedFor(place, amount)) {
      note("rises blamed on the wrong job", job.node, "job " + job.id + " " + place + " " + amount);
    }
  }

  /** Counts a mistake, and says where to find it again. */
  void note(String measure, Node node, String detail) {
    score.add(measure, 1);
    score.mistakes.add(
        "%s: seed %d, minute %d, %s: %s".formatted(measure, seed, minute, node.name, detail));
  }
}
