package io.bhealth.report;

import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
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
    return finding.kind() == FindingKind.UNMEASURED && finding.summary().equals("refused");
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
    return switch (finding.kind()) {
      case LINK_DOWN ->
          new Advice(
              Area.HARDWARE,
              "check the cable and switch port of the link that is down. If it is INIT or ARMED, check the subnet manager.");
      case LINK_DEGRADED ->
          new Advice(
              Area.HARDWARE,
              finding.isFailure()
                  ? "reseat both ends of the slow link, and replace the cable if it stays slow. One slow host sets the pace of a parallel job."
                  : "if the slower link is the design, say so in a `links` rule. If not, reseat both ends of its cable.");
      case PCIE_DEGRADED ->
          new Advice(
              Area.HARDWARE,
              "check the adapter's seating, its slot and the host's PCIe power saving.");
      case LINK_FLAP ->
          new Advice(
              Area.HARDWARE,
              "unless its switch was restarted, reseat or replace the cable of the link that dropped.");
      case PHYSICAL_ERRORS ->
          new Advice(
              Area.HARDWARE,
              finding.isFailure()
                  ? "reseat, clean or replace the cable with the errors. It is mended when its counters stay still through a load."
                  : "watch the port with the errors (`bhealth host NAME`), and reseat its cable if they go on.");
      case UPSTREAM_ERRORS ->
          new Advice(
              Area.HARDWARE,
              "the damaged packets came from another link, so leave this host alone: look at its peers' links and between the switches.");
      case TRANSPORT_ERRORS ->
          new Advice(
              Area.TOPOLOGY,
              "timeouts and retries come from the path, a peer or the application. See whether a peer crashed or lost its link.");
      case CONGESTION, CONGESTION_SETTINGS, DIAGNOSTIC ->
          new Advice(
              Area.TOPOLOGY,
              "look at routing, oversubscription and the job's placement. A new cable will not help.");
      case UNMEASURED ->
          new Advice(
              Area.MEASUREMENT,
              "run `bhealth doctor` on the hosts that were not measured, unless a kill or a reboot explains the gap.");
    };
  }
}
