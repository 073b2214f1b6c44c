package io.bhealth.report;

import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.Unmeasured;
import io.bhealth.model.Verdict;
import io.bhealth.model.fabric.Cable;
import io.bhealth.store.JobSummaries;
import java.util.List;

/** What to do next, and in which area the cause lies. */
public record Advice(Area area, String text) {
  /** Whose problem it is. */
  public enum Area {
    HARDWARE,
    TOPOLOGY,
    MEASUREMENT,
    NOTHING
  }

  public static List<Advice> on(JobRun run) {
    return on(run.dispatch().findings(), run.dispatch().verdict(), run.dispatch().isRunning());
  }

  public static List<Advice> on(JobAnswer.Array array) {
    return on(
        array.findings().stream().map(JobSummaries.Touch::finding).toList(),
        array.verdict(),
        array.isRunning());
  }

  /** One piece for each kind of finding, in the findings' order. */
  public static List<Advice> on(List<Finding> findings) {
    return findings.stream().map(Advice::on).distinct().toList();
  }

  private static List<Advice> on(List<Finding> findings, Verdict verdict, boolean running) {
    if (findings.stream().anyMatch(Advice::isRefusal)) {
      // The other hosts of a refused job have no end to record, and that needs no mending.
      return on(
          findings.stream()
              .filter(finding -> isRefusal(finding) || finding.kind() != FindingKind.UNMEASURED)
              .toList());
    }
    if (!findings.isEmpty()) {
      return on(findings);
    }
    if (running) {
      return List.of(new Advice(Area.NOTHING, "ask again when the job has ended."));
    }
    return List.of(
        switch (verdict) {
          case IDLE ->
              new Advice(
                  Area.NOTHING,
                  "if the job should have used the fabric, check that it did not fall back to Ethernet or shared memory.");
          case INCOMPLETE ->
              new Advice(
                  Area.MEASUREMENT,
                  "run `bhealth check` on the hosts, to see why their rate or traffic cannot be read.");
          default ->
              new Advice(
                  Area.NOTHING,
                  "if the job was slow or failed, look at the application, its storage and its hosts.");
        });
  }

  /** Whether the finding says that the gate turned the job away. */
  public static boolean isRefusal(Finding finding) {
    return Unmeasured.REFUSED.explains(finding);
  }

  private static Advice on(Finding finding) {
    if (isRefusal(finding)) {
      return new Advice(
          Area.HARDWARE,
          "`bhealth host NAME` shows the fault behind a refusal. LSF tries the job again by itself.");
    }
    Cable cable = finding.cable();
    if (cable != null
        && cable.isBetweenSwitches()
        && finding.kind() != FindingKind.UNMEASURED
        && finding.kind() != FindingKind.CONGESTION
        && finding.kind() != FindingKind.UPSTREAM_ERRORS) {
      return new Advice(
          Area.HARDWARE,
          "reseat or replace the cable between the switches; closing a host will not help. `bhealth jobs --link NAME/PORT` lists the jobs that cross it.");
    }
    return new Advice(
        Area.valueOf(finding.kind().area().name()), finding.kind().advice(finding.severity()));
  }
}
