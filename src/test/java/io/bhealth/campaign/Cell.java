package io.bhealth.campaign;

import io.bhealth.sim.FatTree;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** A cluster of 210 hosts, played minute by minute under one checker. */
final class Cell {
  static final int DAY = 24 * 60;

  /** How long after an episode its hosts still send their heartbeats. */
  static final int AFTERMATH = 20;

  private static final int RAILS = 8;

  final Plan plan;
  final List<Node> nodes = new ArrayList<>();

  /** Machines that report for a while, and are not LSF's. */
  final List<Node> strangers = new ArrayList<>();

  final List<Leaf> leaves = new ArrayList<>();
  final Score score = new Score();
  final Desk desk;
  final Scheduler scheduler;
  final int minutes;
  int minute;
  Checker checker;

  /** Whether a switch or an uplink has changed since the last sweep. */
  boolean fabricChanged;

  private final TreeMap<Integer, List<Runnable>> agenda = new TreeMap<>();
  private final TreeSet<Integer> episodes = new TreeSet<>();
  private final Map<Integer, Integer> managerOutages = new HashMap<>();
  private int busyUntil = 1;
  private int serial;

  Cell(Plan plan) {
    this.plan = plan;
    this.minutes = plan.spells() * Script.PERIOD;
    Dice dice = new Dice(plan.seed());
    build();
    this.desk = new Desk(this, dice.fork());
    this.scheduler = new Scheduler(this, dice.fork());
    new Script(this, dice).write();
  }

  /** A GPU host has a compute port on each of the first eight leaves. */
  private void build() {
    IntStream.rangeClosed(1, RAILS + 2).forEach(number -> leaves.add(new Leaf(this, number)));
    for (int i = 0; i < 23 * RAILS; i++) {
      Node node = add("n%03d".formatted(i + 1)).with(Port.Kind.COMPUTE, leaves.get(i / 23));
      if (i % 8 < 2) {
        node.with(i % 8 == 0 ? Port.Kind.ROCE : Port.Kind.IWARP, null);
      }
    }
    for (int i = 1; i <= 18; i++) {
      add("old%02d".formatted(i)).with(Port.Kind.OLD, leaves.get(RAILS));
    }
    for (int i = 1; i <= 8; i++) {
      Node node = add("gpu" + i);
      leaves.subList(0, RAILS).forEach(leaf -> node.with(Port.Kind.COMPUTE, leaf));
      Leaf storage = leaves.get(RAILS + 1);
      node.with(Port.Kind.STORAGE, storage)
          .with(Port.Kind.SPARE, storage)
          .with(Port.Kind.ETHERNET, null);
    }
  }

  private Node add(String name) {
    Node node = new Node(this, name);
    node.resends = nodes.size() % 3 == 0;
    node.slots = nodes.size() % 10 == 0 ? 4 : 1;
    node.hasMlxlink = nodes.size() % 5 == 1;
    nodes.add(node);
    return node;
  }

  Score play(Checker player) {
    checker = player;
    while (minute < minutes) {
      for (List<Runnable> events; (events = agenda.remove(minute)) != null; ) {
        events.forEach(Runnable::run);
      }
      for (Node node : nodes) {
        if (node.fault != null) {
          node.fault.act();
          desk.findOverdueFault(node);
        }
        scheduler.turn(node);
      }
      checker.afterMinute();
      desk.countClosedMinute();
      Integer event = agenda.ceilingKey(minute + 1);
      int next = minute + 1 < busyUntil ? minute + 1 : event == null ? minutes : event;
      nodes.forEach(node -> node.carry(next - minute));
      minute = next;
    }
    checker.finish();
    score.add(Measure.HOST_DAYS, (long) nodes.size() * minutes / DAY);
    return score;
  }

  void at(int when, Runnable event) {
    agenda.computeIfAbsent(Math.max(when, minute), unused -> new ArrayList<>()).add(event);
  }

  void playUntil(int until) {
    busyUntil = Math.max(busyUntil, until);
  }

  /** Has a host sampled, and the fabric swept, just before something happens to it. */
  void expect(Node node, int start, int length) {
    episodes.add(start);
    at(start - 6, () -> playUntil(start));
    at(start - 1, () -> node.followClosely(1));
    at(start, () -> node.watch(start + length + AFTERMATH));
  }

  boolean expectsEpisodeWithin(int span) {
    Integer next = episodes.higher(minute);
    return next != null && next <= minute + span;
  }

  void planManagerOutage(int from, int until) {
    managerOutages.merge(from, until, Math::max);
  }

  /** The first minute, from the given one on, in which a subnet manager runs. */
  int managerUpAt(int when) {
    return managerOutages.entrySet().stream()
        .filter(outage -> outage.getKey() <= when)
        .mapToInt(Map.Entry::getValue)
        .reduce(when, Math::max);
  }

  int nextSerial() {
    return ++serial;
  }

  String newGuid() {
    return FatTree.hex(0xa088c20300000000L + nextSerial());
  }

  /** A checker says that so many errors were this job's alone. */
  void blame(Job job, Node node, Job.Place place, long amount) {
    score.add(Measure.RISES_BLAMED, 1);
    long truth = job.roseAlone.getOrDefault(place, 0L);
    if (amount > truth) {
      mistake(
          Measure.WRONGLY_BLAMED,
          place.counter(),
          node,
          "job %d, %s: %d, but %d rose".formatted(job.id, place, amount, truth));
    }
  }

  void mistake(Measure measure, Node node, String reason) {
    mistake(measure, node.trouble(), node, reason);
  }

  /** Counts a mistake, and says where to find it again. */
  private void mistake(Measure measure, String kind, Node node, String reason) {
    score.add(measure, kind, 1);
    node.tell("MISTAKE: %s: %s", measure.words, reason);
    if (checker instanceof Product) {
      score.mistakes.add(
          "%s: seed %d %s, minute %d, %s, %s: %s; look-alikes by minute %s"
              .formatted(
                  measure.words,
                  plan.seed(),
                  plan.mode(),
                  minute,
                  node.name,
                  kind,
                  reason,
                  node.lately()));
    }
  }
}
