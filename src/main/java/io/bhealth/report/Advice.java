package io.bhealth.report;

import io.bhealth.judge.Dispatch;
import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.Internal;
import io.bhealth.model.OtherCause;
import io.bhealth.model.Unmeasured;
import io.bhealth.model.Verdict;
import io.bhealth.model.Weight;
import io.bhealth.model.fabric.Cable;
import io.bhealth.store.JobSummaries;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What to do next, and in which area the cause lies. */
public record Advice(Area area, String text) {
  /** Whose problem it is. */
  public enum Area {
    HARDWARE,
    TOPOLOGY,
    MEASUREMENT,
    NOTHING
  }

  /** On the run that the job's answer is about, and then on its latest. */
  @Internal
  public static List<Advice> on(JobAnswer.Single job) {
    return Stream.of(job.mostTelling(), job.latest())
        .filter(run -> run.equals(job.mostTelling()) || !run.dispatch().findings().isEmpty())
        .flatMap(run -> on(run).stream())
        .distinct()
        .toList();
  }

  public static List<Advice> on(JobRun run) {
    Dispatch dispatch = run.dispatch();
    List<Advice> cause = dispatch.likeliestCause().stream().map(Advice::on).toList();
    if (!cause.isEmpty()
        && dispatch.findings().isEmpty()
        && dispatch.verdict() != Verdict.INCOMPLETE) {
      return cause;
    }
    List<Advice> own =
        on(
            Stream.concat(dispatch.lead().stream(), dispatch.findings().stream())
                .distinct()
                .toList(),
            dispatch.verdict(),
            dispatch.isRunning());
    boolean leads = dispatch.weight() == Weight.NOTHING;
    return Stream.of(leads ? cause : own, leads ? own : cause).flatMap(List::stream).toList();
  }

  private static Advice on(OtherCause cause) {
    if (cause.kind() == OtherCause.Kind.OUT_OF_MEMORY) {
      return new Advice(
          Area.NOTHING, "see how much memory the job asked for and used on " + cause.host() + ".");
    }
    String log = "at what " + cause.host() + " logged, with `journalctl -k` there.";
    return cause.effect() == OtherCause.Effect.HARDWARE_KILLS
        ? new Advice(Area.HARDWARE, "look " + log + " It is not the fabric's.")
        : new Advice(Area.NOTHING, "look at the job's program first, and then " + log);
  }

  public static List<Advice> on(JobAnswer.Array array) {
    return on(
        array.findings().stream().map(JobSummaries.Touch::finding).toList(),
        array.verdict(),
        array.isRunning());
  }

  /** On some findings of a host. In an incident, its links are not to blame. */
  @Internal
  public static List<Advice> on(HostSummary host, List<Finding> findings) {
    if (host.incident() == null) {
      return on(findings);
    }
    Advice shared =
        new Advice(
            Area.HARDWARE,
            "leave its cables alone, and find the one cause of incident "
                + host.incident()
                + ", such as a switch or the subnet manager. `bhealth incidents` lists the other hosts.");
    return Stream.concat(
            Stream.of(shared),
            on(findings.stream().filter(one -> !one.kind().isLinkState()).toList()).stream())
        .toList();
  }

  /** One piece for each kind of finding, in the findings' order. It names the first such place. */
  public static List<Advice> on(List<Finding> findings) {
    Map<Advice, List<Finding>> alike =
        findings.stream()
            .collect(
                Collectors.groupingBy(Advice::template, LinkedHashMap::new, Collectors.toList()));
    return alike.entrySet().stream().map(like -> like.getKey().about(like.getValue())).toList();
  }

  private static List<Advice> on(List<Finding> findings, Verdict verdict, boolean running) {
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
    return finding.kind() == FindingKind.REFUSED;
  }

  private Advice about(List<Finding> findings) {
    Finding first = findings.get(0);
    long more = findings.stream().map(Finding::place).distinct().count() - 1;
    Cable cable = first.cable();
    return new Advice(
        area,
        text.replace("{port option}", first.port() == null ? "" : " --port " + first.port().name())
            .replace(
                "{link}",
                cable == null
                    ? ""
                    : asShellWord(
                        cable.switchPort().name() + "/" + cable.switchPort().end().port()))
            .replace("{host}", Objects.requireNonNullElse(first.host(), "the host"))
            .replace("{place}", first.place() + (more == 0 ? "" : " and " + more + " more")));
  }

  private static String asShellWord(String word) {
    return word.matches("[\\w./:-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }

  private static Advice template(Finding finding) {
    if (Unmeasured.REBOOTED.explains(finding)) {
      return new Advice(
          Area.HARDWARE,
          "find out why {place} went down: on {host}, `journalctl -b -1 -e` shows the end of its last boot.");
    }
    if (Unmeasured.HOSTS_NOT_NAMED.explains(finding)) {
      return new Advice(
          Area.MEASUREMENT,
          "ask again in a few seconds. If LSF still has not answered, `bhealth doctor` says why.");
    }
    if (Unmeasured.HOSTS_NEVER_NAMED.explains(finding)) {
      return new Advice(
          Area.MEASUREMENT,
          "`bhist -l` names that run's hosts, and `bhealth host` shows each one's faults.");
    }
    if (Unmeasured.NO_SAMPLE_YET.explains(finding)) {
      return new Advice(
          Area.MEASUREMENT,
          "ask again after the next heartbeat of {place}, or run `bhealth sample --force` on {host}.");
    }
    Cable cable = finding.cable();
    if (cable != null && finding.kind() == FindingKind.UNMEASURED) {
      return new Advice(
          Area.MEASUREMENT,
          "`bhealth sweep diff` says what the sweep missed at {place}. Check that switch and its uplinks; a saturated counter needs `bhealth sweep --reset`.");
    }
    if (cable != null
        && cable.isBetweenSwitches()
        && finding.kind() != FindingKind.CONGESTION
        && finding.kind() != FindingKind.UPSTREAM_ERRORS) {
      return new Advice(
          Area.HARDWARE,
          "reseat or replace the cable between the switches, at {place}; closing a host will not help. `bhealth jobs --link {link}` lists the jobs that cross it.");
    }
    return new Advice(
        Area.valueOf(finding.kind().area().name()), finding.kind().advice(finding.severity()));
  }
}
