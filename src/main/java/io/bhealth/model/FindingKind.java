package io.bhealth.model;

import java.util.List;
import java.util.stream.Stream;

/** What a finding is about, the verdict that it gives a job, and what to do about it. */
public enum FindingKind {
  LINK_DOWN(
      Verdict.DEGRADED,
      "had a link down",
      Area.HARDWARE,
      "check the cable and switch port of the link that is down. If it is INIT or ARMED, check the subnet manager. After a deliberate change, run `bhealth check --accept` on the host."),
  LINK_DEGRADED(
      Verdict.DEGRADED,
      "had a slow link",
      Area.HARDWARE,
      "if the slower link is the design, say so in a `links` rule. If not, reseat both ends of its cable.",
      "reseat both ends of the slow link, and replace the cable if it stays slow. One slow host sets the pace of a parallel job."),
  PCIE_DEGRADED(
      Verdict.DEGRADED,
      "had a slow PCIe link",
      Area.HARDWARE,
      "check the adapter's seating, its slot and the host's PCIe power saving."),
  LINK_FLAP(
      Verdict.DEGRADED,
      "lost the link",
      Area.HARDWARE,
      "unless its switch was restarted, reseat or replace the cable of the link that dropped."),
  ADAPTER_HOT(
      Verdict.DEGRADED,
      "had a hot adapter",
      Area.HARDWARE,
      "check the host's fans and the airflow over the adapter. One that overheats may drop its link or shut down."),
  PHYSICAL_ERRORS(
      Verdict.ERRORS,
      "met physical errors",
      Area.HARDWARE,
      "watch the port with the errors (`bhealth host NAME`), and reseat its cable if they go on.",
      "reseat, clean or replace the cable with the errors. It is mended when its counters stay still through a load."),
  UPSTREAM_ERRORS(
      Verdict.ERRORS,
      "got packets damaged by another link",
      Area.HARDWARE,
      "the damaged packets came from another link, so leave this host alone: look at its peers' links and between the switches."),
  TRANSPORT_ERRORS(
      Verdict.ERRORS,
      "met timeouts or retries",
      Area.TOPOLOGY,
      "timeouts and retries come from the path, a peer or the application. See whether a peer crashed or lost its link."),
  PCIE_ERRORS(
      Verdict.ERRORS,
      "met PCIe errors",
      Area.HARDWARE,
      "the errors are between the adapter and its host, so a new cable will not help. Read the kernel log, and reseat the adapter and its riser if they go on."),
  /** A counter that only the site has given a limit. */
  OTHER_ERRORS(
      Verdict.ERRORS,
      "reached a limit of this site's own",
      Area.MEASUREMENT,
      "this site gave the counter its limit, under `limits`. The driver's manual says what it counts."),
  CONGESTION(
      Verdict.CONGESTED,
      "met congestion",
      Area.TOPOLOGY,
      "look at routing, oversubscription and the job's placement. A new cable will not help."),
  UNMEASURED(
      Verdict.INCOMPLETE,
      "went unmeasured",
      Area.MEASUREMENT,
      "run `bhealth doctor` on the hosts that were not measured, unless a kill or a reboot explains the gap."),
  /** From the audit of a dump. It is about the fabric, and never a job's or a host's finding. */
  CONGESTION_SETTINGS(
      Verdict.CLEAN, "had a warning from ibdiagnet", Area.TOPOLOGY, CONGESTION.onWarning),
  /** One of ibdiagnet's own messages that no other kind fits. */
  DIAGNOSTIC(Verdict.CLEAN, "had a warning from ibdiagnet", Area.TOPOLOGY, CONGESTION.onWarning);

  /** Where the cause lies. */
  @Internal
  public enum Area {
    HARDWARE,
    TOPOLOGY,
    MEASUREMENT
  }

  private final Verdict verdict;
  private final String happened;
  private final Area area;
  private final String onWarning;
  private final String onFailure;

  FindingKind(Verdict verdict, String happened, Area area, String advice) {
    this(verdict, happened, area, advice, advice);
  }

  FindingKind(Verdict verdict, String happened, Area area, String onWarning, String onFailure) {
    this.verdict = verdict;
    this.happened = happened;
    this.area = area;
    this.onWarning = onWarning;
    this.onFailure = onFailure;
  }

  /** What a job with such a finding did: {@code lost the link}. */
  @Internal
  public String happened() {
    return happened;
  }

  @Internal
  public Area area() {
    return area;
  }

  @Internal
  public String advice(Severity severity) {
    return severity == Severity.FAIL ? onFailure : onWarning;
  }

  public Verdict verdict() {
    return verdict;
  }

  /** The kinds that a host or a job can have. */
  public static List<FindingKind> ofHosts() {
    return Stream.of(values()).filter(kind -> kind.verdict != Verdict.CLEAN).toList();
  }

  /** Whether this is a state of the link, which stands until it changes, rather than a rise. */
  public boolean isLinkState() {
    return this == LINK_DOWN || this == LINK_DEGRADED;
  }
}
