package io.bhealth.campaign;

import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;

/**
 * Keeps every open host busy. Every fourth host runs two jobs at once. Jobs are short around an
 * episode, so that their edges fall inside it, and long in between, so that quiet days cost little.
 */
final class Scheduler {
  final Map<Long, Job> jobs = new TreeMap<>();

  private final Cell cell;
  private final Dice dice;
  private long lastId;

  Scheduler(Cell cell, Dice dice) {
    this.cell = cell;
    this.dice = dice;
  }

  void turn(Node node, Checker checker) throws IOException {
    for (int i = node.jobs.size() - 1; i >= 0; i--) {
      Job job = node.jobs.get(i);
      if (job.end <= cell.minute) {
        checker.ends(job);
        job.running = false;
        node.jobs.remove(i);
      }
    }
    int slots = node.number % 4 == 0 ? 2 : 1;
    if (node.jobs.size() >= slots
        || !node.isOn(cell.minute)
        || cell.desk.closureOf(node) != null
        || !dice.chance(0.3)) {
      return;
    }
    Job job = new Job(++lastId, node, end(node), dice.chance(0.2) ? 0 : dice.logUniform(0.01, 0.9));
    jobs.put(job.id, job);
    job.running = checker.starts(job);
    if (!job.running) {
      cell.score.add(
          node.liveLanes(cell.minute) == 4 && node.fault == null
              ? "jobs refused by a sound host"
              : "jobs refused by a bad host",
          1);
      return;
    }
    node.jobs.add(job);
    cell.score.add("jobs", 1);
    if (node.fault != null && node.fault.kind != Fault.Kind.MARGINAL) {
      cell.score.add("jobs started on a bad host", 1);
    }
  }

  private int end(Node node) {
    int soon = cell.minute + dice.gap(20);
    int episode = cell.nextEpisode(node) + dice.between(-5, 15);
    return cell.minute < node.watchedUntil
        ? soon
        : Math.max(cell.minute + 1, Math.min(episode, cell.minute + dice.between(1, 7) * 24 * 60));
  }
}
