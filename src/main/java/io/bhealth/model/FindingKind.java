package io.bhealth.model;

import java.util.List;
import java.util.stream.Stream;

/** What a finding is about, the verdict that it gives a job, and what to do about it. */
public enum FindingKind {
  LINK_DOWN(
      Verdict.DEGRADED,
      "had a link down",
      Area.HARDWARE,
      "check the cable and switch port of {place}. If the link is INIT or ARMED, check the subnet manager. After a deliberate change, run `bhealth check --accept` on {host}."),
  ADAPTER_FAULT(
      Verdict.DEGRADED,
      "had an adapter fail",
      Area.HARDWARE,
      "read the kernel log of {host} around that time, and see whether the adapter of {place} still carries traffic.",
      "the adapter of {place} may be hung, though its link is up. Unless it has recovered or {host} has rebooted since, reboot it. Then prove it with `bhealth verify{port option}`. If it fails again, update its firmware or replace it."),
  LINK_DEGRADED(
      Verdict.DEGRADED,
      "had a slow link",
      Area.HARDWARE,
      "if the slower link of {place} is the design, say so in a `links` rule. If not, reseat both ends of its cable.",
      "reseat both ends of the cable of {place}, and replace it if the link stays slow. One slow host sets the pace of a parallel job."),
  PCIE_DEGRADED(
      Verdict.DEGRADED,
      "had a slow PCIe link",
      Area.HARDWARE,
      "check the seating and the slot of the adapter of {place}, and the host's PCIe power saving."),
  LINK_FLAP(
      Verdict.DEGRADED,
      "lost the link",
      Area.HARDWARE,
      "unless its switch was restarted, reseat or replace the cable of {place}."),
  ADAPTER_HOT(
      Verdict.DEGRADED,
      "had a hot adapter",
      Area.HARDWARE,
      "check the fans and the airflow over the adapter of {place}. One that overheats may drop its link or shut down."),
  PHYSICAL_ERRORS(
      Verdict.ERRORS,
      "met physical errors",
      Area.HARDWARE,
      "watch {place} with `bhealth host {host}`, and reseat its cable if the errors go on.",
      "reseat, clean or replace the cable of {place}. Then prove the repair with `bhealth verify{port option}` on {host}."),
  UPSTREAM_ERRORS(
      Verdict.ERRORS,
      "got packets damaged by another link",
      Area.HARDWARE,
      "the damaged packets reached {place} from another link: look at its peers' links and between the switches."),
  TRANSPORT_ERRORS(
      Verdict.ERRORS,
      "met timeouts or retries",
      Area.TOPOLOGY,
      "the timeouts and retries on {place} come from the path, a peer or the application. See whether a peer crashed or lost its link."),
  PCIE_ERRORS(
      Verdict.ERRORS,
      "met PCIe errors",
      Area.HARDWARE,
      "the PCIe errors of {place} are between the adapter and its host. Read the kernel log, and reseat the adapter and its riser if they go on."),
  /** The driver logged something short of a fatal fault. */
  ADAPTER_WARNING(
      Verdict.DEGRADED,
      "had an adapter that logged a problem",
      Area.HARDWARE,
      "read the kernel log of {host} around that time. If the adapter of {place} lacks power, move it to another slot or connect its auxiliary power."),
  MODULE_ALARM(
      Verdict.DEGRADED,
      "had a cable's module in alarm",
      Area.HARDWARE,
      "look at the module of {place}: clean its fibre if the light is weak, check the airflow if it is hot, and otherwise reseat or replace it."),
  /** Error correction still hides it. */
  SIGNAL_DEGRADED(
      Verdict.DEGRADED,
      "had a link with a poor signal",
      Area.HARDWARE,
      "error correction is hiding a poor signal on {place}. Clean and reseat its cable at the next chance, and replace it if the rate stays.",
      "clean, reseat or replace the cable of {place}. Then prove the repair with `bhealth verify{port option}` on {host}."),
  /** A counter that only the site has given a limit. */
  OTHER_ERRORS(
      Verdict.ERRORS,
      "reached a limit of this site's own",
      Area.MEASUREMENT,
      "this site gave the counter on {place} its limit, under `limits`. The driver's manual says what it counts."),
  /** A link that was up, and that the job should have used by all signs. */
  UNUSED_LINK(
      Verdict.DEGRADED,
      "left a link unused",
      Area.TOPOLOGY,
      "for {place}, see in the job's output which adapters it chose. NCCL_IB_HCA, UCX_NET_DEVICES, a container's devices or a locked-memory limit can leave one out."),
  CONGESTION(
      Verdict.CONGESTED,
      "met congestion",
      Area.TOPOLOGY,
      "look at the routing and oversubscription around {place}, and at the job's placement. Congestion is no sign of a bad cable."),
  /** The gate turned the job away. */
  REFUSED(
      Verdict.INCOMPLETE,
      "was refused",
      Area.HARDWARE,
      "`bhealth host {host}` shows the fault behind the refusal. LSF tries the job again by itself."),
  UNMEASURED(
      Verdict.INCOMPLETE,
      "went unmeasured",
      Area.MEASUREMENT,
      "{place} went unmeasured: run `bhealth doctor` on {host}."),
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

  /** With {@code {place}}, {@code {host}} and {@code {port option}} to be filled in. */
  @Internal
  public String advice(Severity severity) {
    return severity == Severity.FAIL ? onFailure : onWarning;
  }

  public Verdict verdict() {
    return verdict;
  }

  /** The kinds that a host can have. */
  public static List<FindingKind> ofHosts() {
    return Stream.of(values())
        .filter(kind -> kind.verdict != Verdict.CLEAN && kind != UNUSED_LINK && kind != REFUSED)
        .toList();
  }

  /** Damage that came from another link, or lies inside the host, is not the cable's. */
  @Internal
  public boolean isOfCable() {
    return switch (this) {
      case LINK_DOWN, LINK_DEGRADED, LINK_FLAP, PHYSICAL_ERRORS, MODULE_ALARM, SIGNAL_DEGRADED ->
          true;
      default -> false;
    };
  }

  /** Congestion and gaps in measuring are nothing to repair. */
  @Internal
  public boolean needsRepair() {
    return this != CONGESTION && this != UNMEASURED;
  }

  /** Whether this is a state of the link, which stands until it changes, rather than a rise. */
  public boolean isLinkState() {
    return this == LINK_DOWN || this == LINK_DEGRADED;
  }

  /** Whether a failure of this kind comes from what a program read of a cable. */
  @Internal
  public boolean isOfAReading() {
    return this == SIGNAL_DEGRADED || this == MODULE_ALARM;
  }
}
