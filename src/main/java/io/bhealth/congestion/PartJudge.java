package io.bhealth.congestion;

import io.bhealth.model.Traffic;
import io.bhealth.model.Words;
import io.bhealth.model.fabric.FabricEnd;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Tells the jobs that feed a tree from those that only suffer, by where their traffic can go. */
public final class PartJudge {
  /** A job that moved less than this share of the root's traffic did not fill it. */
  private static final double SLIGHT = 0.1;

  private final Congestion window;
  private final Tree tree;
  private final Footprint job;
  private final List<String> reasons = new ArrayList<>();
  private Confidence confidence;

  private PartJudge(Congestion window, Tree tree, Footprint job) {
    this.window = window;
    this.tree = tree;
    this.job = job;
    this.confidence = tree.confidence();
  }

  /**
   * The job's part, if it has one.
   *
   * @param leadsToJobHost whether a switch's port leads to a host that runs jobs, and not to
   *     storage
   */
  public static Optional<Part> judge(
      Congestion window, Tree tree, Footprint job, Predicate<FabricEnd> leadsToJobHost) {
    return new PartJudge(window, tree, job).part(leadsToJobHost);
  }

  private Optional<Part> part(Predicate<FabricEnd> leadsToJobHost) {
    if (!job.start().isBefore(window.to()) || !job.end().isAfter(window.from()) || isIdle()) {
      return Optional.empty();
    }
    FabricEnd root = tree.root().from().port();
    boolean atRoot = job.plugs().contains(root) || job.exits().contains(root);
    long held =
        tree.victims().stream()
            .filter(victim -> !victim.from().onSwitch() && job.plugs().contains(victim.to().port()))
            .count();
    long crossed =
        tree.victims().stream()
            .filter(victim -> job.exits().contains(victim.from().port()))
            .count();
    if (!atRoot && held + crossed == 0) {
      return Optional.empty();
    }
    boolean feeds = atRoot && !isSlight(length());
    if (!atRoot) {
      reasons.add(
          tree.kind().isAtReceiver()
              ? "the receiver is not one of its hosts"
              : "no known route of its own crosses the root");
    } else {
      reasons.add(
          tree.kind().isAtReceiver()
              ? "the receiver is one of its hosts"
              : "its routes cross the root");
    }
    if (atRoot && !feeds) {
      reasons.add("it moved too little to fill the root");
    }
    if (held > 0) {
      reasons.add(held + " of its adapters waited in the tree");
    }
    if (crossed > 0) {
      reasons.add("its routes cross " + Words.count(crossed, "victim link"));
    }
    if (job.throttled()) {
      reasons.add("its adapters acted on congestion notices during the job");
    }
    if (job.marked()) {
      reasons.add("its adapters received marked packets during the job");
    }
    // Switches mark at a root, and not along its victims.
    boolean noticed = job.throttled() || job.marked();
    doubtIf(!feeds && noticed, Confidence.MEDIUM, "so it may feed this tree or another");
    doubtIf(
        held == 0 && !(feeds && (noticed || tree.kind().isAtReceiver())),
        Confidence.MEDIUM,
        "none of its adapters was seen waiting");
    doubtIf(job.sharesHosts(), Confidence.MEDIUM, "other jobs shared its hosts");
    doubtIf(
        overlap().multipliedBy(2).compareTo(length()) < 0,
        Confidence.LOW,
        "it ran for under half of the window");
    if (feeds) {
      doubtIf(job.busyTime() == null, Confidence.MEDIUM, "not all of its traffic was measured");
      doubtIf(
          isSlight(Duration.between(job.start(), job.end())),
          Confidence.LOW,
          "on average it moved little");
    } else if (!atRoot && tree.kind().isAtReceiver()) {
      doubtIf(
          !leadsToJobHost.test(root),
          Confidence.LOW,
          "the receiver runs no known jobs, so this job may be sending to it, as to storage");
    } else if (!atRoot) {
      doubtIf(
          !job.routesKnown(),
          Confidence.LOW,
          "its routes are not all known, so it may feed the root");
    }
    return Optional.of(
        new Part(feeds ? Part.Role.FEEDS : Part.Role.SUFFERS, confidence, List.copyOf(reasons)));
  }

  private boolean isIdle() {
    return job.busyTime() != null
        && job.busyTime().toMillis() < Traffic.IDLE_SHARE * overlap().toMillis();
  }

  /** Whether all the job's traffic is little beside what the root would carry in that time. */
  private boolean isSlight(Duration time) {
    Double load = tree.root().load();
    return job.busyTime() != null
        && load != null
        && job.busyTime().toMillis() < SLIGHT * load * time.toMillis();
  }

  private void doubtIf(boolean applies, Confidence leaves, String why) {
    if (applies) {
      confidence = confidence.atMost(leaves);
      reasons.add(why);
    }
  }

  private Duration length() {
    return Duration.between(window.from(), window.to());
  }

  private Duration overlap() {
    return Duration.between(
        Collections.max(List.of(job.start(), window.from())),
        Collections.min(List.of(job.end(), window.to())));
  }
}
