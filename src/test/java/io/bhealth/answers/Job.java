package io.bhealth.answers;

import io.bhealth.campaign.Dice;
import io.bhealth.model.JobId;
import io.bhealth.model.Labels;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** What a user submitted, and each try to run it. */
final class Job {
  enum Rails {
    ALL,
    ONE,
    NONE
  }

  final JobId id;
  final String user;
  final Host.Kind queue;
  final int size;
  final Rails rails;

  /** The share of each rail's rate that its ranks use. */
  final double railLoad;

  /** The same for its files, or 0. */
  final double storageLoad;

  final int seconds;

  /** How long it bears with a peer that does not answer. */
  final int patience;

  /** For all that happens to it later. */
  final Dice dice;

  final List<Run> runs = new ArrayList<>();
  String status = "PEND";
  int pendingSince;

  /** Ranks on one host talk through memory, and some parallel jobs only over Ethernet. */
  Job(long id, Dice dice) {
    this.id = new JobId(id, 0);
    this.dice = dice;
    this.user = "user" + dice.between(1, 20);
    this.queue = queue(dice);
    this.size = size(queue, dice);
    this.rails =
        size == 1 || dice.chance(0.1)
            ? Rails.NONE
            : queue == Host.Kind.GPU && dice.chance(0.3) ? Rails.ONE : Rails.ALL;
    this.railLoad = dice.logUniform(0.01, 0.9);
    this.storageLoad = dice.chance(0.5) ? dice.logUniform(0.002, 0.1) : 0;
    this.seconds =
        (int)
            (dice.chance(0.02)
                ? dice.logUniform(20 * Agenda.MINUTE, 90 * Agenda.MINUTE)
                : dice.logUniform(20, 20 * Agenda.MINUTE));
    this.patience = dice.between(10, 60);
  }

  private static Host.Kind queue(Dice dice) {
    int tenth = dice.between(1, 10);
    return tenth == 1
        ? Host.Kind.GPU
        : tenth == 2 ? Host.Kind.ROCE : tenth <= 6 ? Host.Kind.SHARED : Host.Kind.CPU;
  }

  private static int size(Host.Kind queue, Dice dice) {
    if (queue == Host.Kind.SHARED) {
      return dice.chance(0.9) ? 1 : 2;
    }
    int most = queue == Host.Kind.CPU ? 64 : 16;
    int size = 1;
    while (size < most && dice.chance(size == 1 ? 0.65 : 0.45)) {
      size *= 2;
    }
    return dice.chance(0.7) ? size : dice.between(size / 2 + 1, size);
  }

  Run lastRun() {
    return runs.get(runs.size() - 1);
  }

  boolean hasTraffic() {
    return rails != Rails.NONE || storageLoad > 0;
  }

  boolean wasTouched() {
    return runs.stream().anyMatch(Run::wasTouched);
  }

  String usage() {
    return switch (rails) {
      case ALL -> "all rails";
      case ONE -> "one rail";
      case NONE -> storageLoad > 0 ? "files only" : "no link";
    };
  }

  String story() {
    return "%s, %s%s, %s; %s"
        .formatted(
            Labels.of(queue),
            usage(),
            (rails == Rails.NONE ? "" : " at " + percent(railLoad))
                + (storageLoad == 0 ? "" : ", files at " + percent(storageLoad)),
            status,
            runs.stream().map(Run::story).collect(Collectors.joining("; then ")));
  }

  private static String percent(double load) {
    return String.format(Locale.ROOT, "%.1f%%", 100 * load);
  }
}
