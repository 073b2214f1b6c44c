package io.bhealth.campaign;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Gives short jobs to hosts around their episodes, so that jobs' edges fall inside them, and to
 * every bad host that is open. Each host has its own dice, so that checkers meet like jobs.
 */
final class Scheduler {
  final Map<Long, Job> jobs = new TreeMap<>();

  private final Cell cell;
  private final Map<Node, Dice> dice = new HashMap<>();

  Scheduler(Cell cell, Dice source) {
    this.cell = cell;
    cell.nodes.forEach(node -> dice.put(node, source.fork()));
  }

  void turn(Node node) {
    boolean wanted =
        cell.minute < node.shortJobsUntil || (node.fault != null && node.fault.isVisible());
    if (!wanted || !hasRoom(node) || !dice.get(node).chance(0.3)) {
      return;
    }
    Dice own = dice.get(node);
    start(freeFrom(node, own.chance(0.1) ? own.between(2, 4) : 1), own.gap(20), own);
  }

  /** Up to so many hosts with room, in order from the given one. */
  List<Node> freeFrom(Node first, int count) {
    return cell.nodes.subList(cell.nodes.indexOf(first), cell.nodes.size()).stream()
        .filter(this::hasRoom)
        .limit(count)
        .toList();
  }

  /** LSF runs pre-exec on every host, and post-exec after a refusal too. */
  void start(List<Node> nodes, int length, Dice own) {
    if (nodes.isEmpty()) {
      return;
    }
    Job job = new Job(jobs.size() + 1L, nodes, own.chance(0.2) ? 0 : own.logUniform(0.01, 0.9));
    jobs.put(job.id, job);
    job.running = true;
    boolean refused = false;
    for (Node node : nodes) {
      Optional<String> refusal = cell.checker.starts(job, node);
      node.jobs.add(job);
      node.tell("job %d %s", job.id, refusal.map(why -> "refused: " + why).orElse("starts"));
      refused |= refusal.isPresent();
      if (refusal.isPresent() && node.isSound()) {
        cell.mistake(Measure.REFUSED_BY_SOUND, node, refusal.get());
      } else if (refusal.isPresent()) {
        cell.score.add(Measure.REFUSED_BY_OTHER, 1);
      }
    }
    if (refused) {
      end(job);
      return;
    }
    cell.at(Math.min(cell.minute + length, cell.minutes - 1), () -> end(job));
    cell.score.add(Measure.JOBS, nodes.size() == 1 ? "on one host" : "on several hosts", 1);
    Optional<Fault> fault =
        nodes.stream().map(node -> node.fault).filter(Objects::nonNull).findFirst();
    if (fault.isPresent()) {
      cell.score.add(Measure.JOBS_ON_BAD, fault.get().describe(), 1);
    } else if (!nodes.stream().allMatch(Node::linksAreActive)) {
      cell.score.add(Measure.JOBS_ON_DOWN, 1);
    }
  }

  void end(Job job) {
    if (job.running) {
      job.running = false;
      for (Node node : job.nodes) {
        if (node.isOn()) {
          cell.checker.ends(job, node);
        }
        node.jobs.remove(job);
        node.tell("job %d ends", job.id);
      }
    }
  }

  boolean isOpen(Node node) {
    return node.inCluster && node.isOn() && node.closure == null;
  }

  private boolean hasRoom(Node node) {
    return node.jobs.size() < node.slots && isOpen(node);
  }
}
