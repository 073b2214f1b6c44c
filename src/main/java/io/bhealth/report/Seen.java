package io.bhealth.report;

import io.bhealth.judge.Coverage;
import io.bhealth.judge.Dispatch;
import io.bhealth.judge.SwitchPath;
import io.bhealth.model.Internal;
import io.bhealth.model.Words;
import io.bhealth.report.congestion.JobCongestion;
import io.bhealth.store.JobFabric;
import io.bhealth.store.Tables;
import java.util.List;

/**
 * How much of a job the sweeps saw, in the report's words.
 *
 * @param awaitedPorts see {@link AwaitedPorts}
 */
public record Seen(
    Coverage coverage,
    SwitchPath path,
    boolean oneHost,
    JobCongestion congestion,
    @Internal boolean siteSweeps,
    @Internal List<String> awaitedPorts) {
  public Seen(Coverage coverage, SwitchPath path, boolean oneHost, JobCongestion congestion) {
    this(coverage, path, oneHost, congestion, true, List.of());
  }

  public static final String HOST_END =
      "Only the host end of each cable: errors that a switch counted are not in this report.";

  static Seen of(Tables tables, Dispatch dispatch) {
    JobFabric fabric = tables.jobFabric();
    SwitchPath path = fabric.pathOf(dispatch);
    return new Seen(
        fabric.coverageOf(dispatch),
        path,
        dispatch.hostCount() == 1,
        JobCongestion.of(tables, dispatch, path),
        tables.sweeps().lastExamined().isPresent(),
        AwaitedPorts.of(tables, dispatch));
  }

  /** {@code both}, {@code partial} or {@code host}. */
  public String cableEndsLabel() {
    return switch (coverage) {
      case WHOLE -> "both";
      case SO_FAR, LATE, SOME_PORTS -> "partial";
      case NONE -> "host";
    };
  }

  /** A job on one host has no routes, and that much is known without any table. */
  public SwitchPath.Routes routes() {
    return oneHost ? SwitchPath.Routes.KNOWN : path.routes();
  }

  public String cableEnds() {
    return switch (coverage) {
      case WHOLE ->
          "Both ends of each cable: sweeps read the switch ports before and after the job.";
      case SO_FAR -> "The host end of each cable, and the switch end only until the last sweep.";
      case LATE ->
          "The host end of each cable, and the switch end in part: the first sweep came after the job began.";
      case SOME_PORTS ->
          "The host end of each cable, and the switch end in part: sweeps missed some ports or their counters.";
      case NONE -> HOST_END;
    };
  }

  /** One line, or none for a job on one host. */
  public List<String> routesInWords() {
    if (oneHost) {
      return List.of();
    }
    String links = Words.count(path.links().size(), "link") + " between switches";
    return List.of(
        switch (path.routes()) {
          case UNKNOWN -> "unknown: no sweep has forwarding tables for the job's hosts";
          case PARTIAL -> "at least " + links + "; some routes could not be followed";
          case KNOWN ->
              path.links().isEmpty()
                  ? "no link between switches"
                  : links + ", by the forwarding tables; adaptive routing widens the set";
        });
  }
}
