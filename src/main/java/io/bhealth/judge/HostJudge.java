package io.bhealth.judge;

import io.bhealth.model.Catalogue;
import io.bhealth.model.Count;
import io.bhealth.model.Counter;
import io.bhealth.model.Decision;
import io.bhealth.model.Evidence;
import io.bhealth.model.Finding;
import io.bhealth.model.Internal;
import io.bhealth.model.JobId;
import io.bhealth.model.Labels;
import io.bhealth.model.Limits;
import io.bhealth.model.LinkPolicy;
import io.bhealth.model.Moment;
import io.bhealth.model.PortId;
import io.bhealth.model.PortName;
import io.bhealth.model.PortSample;
import io.bhealth.model.PortStatus;
import io.bhealth.model.Rise;
import io.bhealth.model.Sample;
import io.bhealth.model.Spent;
import io.bhealth.model.Symptom;
import io.bhealth.model.Unmeasured;
import io.bhealth.model.Words;
import io.bhealth.model.fabric.CableStep;
import io.bhealth.model.verify.Attempt;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Judges a host across jobs: its links by its newest sample, and its counters while the evidence is
 * young. When a person opens a host, its standing link faults are spent until the link changes or a
 * day passes.
 */
public final class HostJudge {
  public static final Duration GRACE = Duration.ofHours(24);

  private final CounterJudge counters;
  private final SwitchEndJudge switchEnd;
  private final ObservationJudge observations;
  private final Limits limits;
  private final LinkPolicy links;
  private final Duration maxAge;
  private final Duration silentAfter;
  private final double minLoad;

  public HostJudge(Limits limits, LinkPolicy links, Duration maxAge, Duration silentAfter) {
    this(limits, links, maxAge, silentAfter, 0);
  }

  /** A judge for which a verification under {@code minLoad} reopens nothing. */
  @Internal
  public HostJudge(
      Limits limits, LinkPolicy links, Duration maxAge, Duration silentAfter, double minLoad) {
    this.minLoad = minLoad;
    this.counters = new CounterJudge(limits);
    this.switchEnd = new SwitchEndJudge(limits);
    this.observations = new ObservationJudge(limits);
    this.limits = limits;
    this.links = links;
    this.maxAge = maxAge;
    this.silentAfter = silentAfter;
  }

  public HostHealth judge(HostEvidence evidence, Instant now) {
    Stream<Finding> silence =
        silence(evidence.newest().host(), evidence.heard(), evidence.received(), now).stream();
    return judgeEvidence(evidence, now).plus(silence.toList());
  }

  /** Judges a host for the store. */
  @Internal
  public HostAssessment assess(HostEvidence evidence, OurClosure ours, Instant now) {
    Optional<Decision> closure = ours.decision();
    Sample newest = evidence.newest();
    HostHealth health = judgeEvidence(evidence, now);
    if (!newest.isUnheard() && newest.statuses().stream().noneMatch(PortStatus::isInUse)) {
      health = health.plus(List.of(noPorts(newest.host())));
    }
    RepairJudge.Ruling repair =
        new RepairJudge(evidence, health, now.minus(maxAge), minLoad).judge(ours);
    return new HostAssessment(
        health,
        evidence.prompt(),
        repair.verifiedFor(),
        repair.obstacle(),
        closure.filter(close -> isExcused(close, ours.since(), evidence, now)).isPresent(),
        evidence.shared().partOf(health, closure, newest.at().time(), now));
  }

  /**
   * A shared cause shows only after its first hosts were closed. It has to account for what has
   * failed since too, but for young errors: those that it does not are failures still.
   */
  private boolean isExcused(Decision closure, List<Finding> since, HostEvidence host, Instant now) {
    Instant young = now.minus(maxAge.dividedBy(2)).plus(ahead(host));
    return (RestartExcuse.accountsFor(closure, host, Instant.MIN)
            || host.shared().accountFor(closure))
        && since.stream()
            .allMatch(
                failure ->
                    closure.findings().contains(failure)
                        || host.shared().accountFor(failure)
                        || (failure.evidence() != null && failure.evidence().to().isAfter(young)));
  }

  /** A sample's ports under these rules, which may have changed since it came. */
  @Internal
  public List<PortStatus> ports(Sample sample) {
    return ExpectedLinks.again(sample, links);
  }

  /** An empty comparison under these limits. */
  @Internal
  public SignalPeerJudge signalPeers() {
    return new SignalPeerJudge(limits);
  }

  static Finding noPorts(String host) {
    return Unmeasured.NO_PORTS.finding(
        host, null, "the host has no port that is up or expected to be");
  }

  private HostHealth judgeEvidence(HostEvidence evidence, Instant now) {
    Sample newest = evidence.newest();
    String host = newest.host();
    List<PortStatus> ports = ports(newest);
    List<Finding> findings = new ArrayList<>();
    List<Finding> spentFaults = new ArrayList<>();
    for (PortStatus port : ports) {
      for (Finding finding : LinkJudge.judge(host, port, hasWaitedEnough(port.name(), evidence))) {
        boolean spent = finding.isState() && isSpent(port.name(), evidence, now);
        (spent ? spentFaults : findings).add(finding);
      }
      blindCounters(newest, port).ifPresent(findings::add);
    }

    Instant oldest = now.minus(maxAge).plus(ahead(evidence));
    Predicate<Rise> isYoung = rise -> rise.to().onClockOf(newest.at()).isAfter(oldest);
    SharedCauses shared = evidence.shared();
    Function<List<Rise>, List<Finding>> judge =
        rises ->
            counters.judgeHost(host, ports, rises, newest.at(), evidence.spent().rises(), isYoung);
    findings.addAll(
        judge.apply(
            RestartExcuse.unexplained(evidence).stream()
                .filter(rise -> !shared.excuses(rise))
                .toList()));
    judge
        .apply(evidence.rises().stream().filter(shared.ofErrors()::excuses).toList())
        .forEach(
            burst ->
                findings.add(
                    burst.asWarning(
                        "many hosts counted errors together, so see `bhealth incidents`")));

    for (Finding finding :
        observations.judgeHost(
            host,
            ports,
            newest.observations(),
            evidence.spent().rises(),
            at -> at.onClockOf(newest.at()).isAfter(oldest))) {
      PortId port = finding.port();
      boolean spent = finding.isState() && port != null && isSpent(port.name(), evidence, now);
      (spent ? spentFaults : findings).add(besideIncidents(finding, evidence));
    }
    findings.addAll(switchEnd.rises(evidence, now.minus(maxAge)));
    for (CableStep step : switchEnd.current(evidence, now.minus(maxAge))) {
      for (Finding finding : switchEnd.link(evidence, step)) {
        if (Stream.concat(findings.stream(), spentFaults.stream())
            .noneMatch(own -> isSameLinkFault(own, finding))) {
          (isSpent(step, evidence, now) ? spentFaults : findings).add(finding);
        }
      }
    }

    findings.replaceAll(finding -> PortStatus.temper(finding, ports));
    findings.sort(Finding::worstFirst);
    return new HostHealth(ports, findings, spentFaults, jobsDuring(findings, evidence));
  }

  /**
   * A line that a host logs alone, soon after it logged the like with others, may be the last of
   * their trouble or the first of its own. Only a port that then carries nothing tells.
   */
  private static Finding besideIncidents(Finding finding, HostEvidence host) {
    Evidence events = finding.evidence();
    if (events == null || !host.shared().mayAccountFor(events)) {
      return finding;
    }
    if (host.shared().accountFor(finding) || !finding.isFailure()) {
      return finding.asWarning(
          "many hosts logged it together, then or shortly before, so see `bhealth incidents`");
    }
    String alone = "it logged that alone, soon after an incident, and ";
    String nothing = " nothing for " + Words.duration(Symptom.ONE_TROUBLE) + " after it";
    if (!isStalled(finding.port(), host.newest())) {
      return finding.asWarning(alone + "the port is not known to have stopped");
    }
    return host.newest().at().time().isAfter(events.to().plus(Symptom.ONE_TROUBLE))
        ? finding.withMessage(finding.message() + "; " + alone + "the port carried" + nothing)
        : finding.asWarning(alone + "it fails if the port carries" + nothing);
  }

  /** Traffic that cannot be read is unknown, and not none. */
  private static boolean isStalled(@Nullable PortId port, Sample sample) {
    return port != null
        && sample
            .port(port.name())
            .map(read -> read.odometer().get(Counter.XMIT_DATA))
            .filter(sent -> sent.status() == Count.Status.LIVE)
            .isPresent()
        && sample.observations().stream()
            .anyMatch(
                one ->
                    one.signal().equals(Catalogue.ADAPTER_STALLED)
                        && port.name().equals(one.port()));
  }

  /** What keeps a host's latest verification from reopening it; empty if nothing does. */
  public Optional<String> obstacleToReopening(Attempt latest, HostEvidence evidence, Instant now) {
    return Optional.ofNullable(
        assess(evidence, new OurClosure(Optional.empty(), List.of(), List.of(latest)), now)
            .obstacle());
  }

  /** How far before a host's newest sample an error other than a flap can add to a finding. */
  public Duration errorSpan() {
    return maxAge.plus(Counter.Role.PHYSICAL.period());
  }

  /** A host with a sample taken and received since this time is not silent. */
  public Instant heardSince(Instant now) {
    return now.minus(silentAfter);
  }

  /** Judges only how old a host's newest sample is, which needs no other evidence. */
  public Optional<Finding> silence(String host, Instant sampled, Instant received, Instant now) {
    return silence(host, sampled.isBefore(received) ? sampled : received, now, silentAfter);
  }

  /** The same for a host that was last known to be up at some time. */
  @Internal
  public static Optional<Finding> silence(String host, Instant heard, Instant now, Duration after) {
    Duration age = Duration.between(heard, now);
    return age.compareTo(after) <= 0
        ? Optional.empty()
        : Optional.of(
            Unmeasured.SILENT.finding(
                host,
                null,
                heard.equals(Instant.EPOCH)
                    ? "it has sent no record"
                    : "its newest sample is " + Words.duration(age) + " old"));
  }

  /** Rises are dated by the host's clock, which may be ahead of the poller's or behind it. */
  private static Duration ahead(HostEvidence evidence) {
    return Duration.between(evidence.heard(), evidence.newest().at().time());
  }

  /** Only a sample can show that the port is still waiting. */
  private static boolean hasWaitedEnough(PortName port, HostEvidence evidence) {
    Moment now = evidence.newest().at();
    return evidence.linkChanges().stream()
        .filter(change -> change.port().equals(port) && !change.from().state().awaitsManager())
        .allMatch(change -> now.since(change.at()).compareTo(LinkJudge.MANAGER_PATIENCE) >= 0);
  }

  private static boolean isSpent(PortName port, HostEvidence evidence, Instant now) {
    Spent.Opening opening = evidence.spent().opening();
    return opening != null
        && now.isBefore(opening.time().plus(GRACE))
        && evidence.linkChanges().stream()
            .filter(change -> change.port().equals(port) && change.isMaterial())
            .noneMatch(change -> change.at().since(opening.onHost()).compareTo(Duration.ZERO) > 0);
  }

  private static boolean isSpent(CableStep step, HostEvidence evidence, Instant now) {
    Spent.Opening opening = evidence.spent().opening();
    return opening != null
        && now.isBefore(opening.time().plus(GRACE))
        && !step.linkSince().isAfter(opening.time());
  }

  private static boolean isSameLinkFault(Finding one, Finding other) {
    return one.kind() == other.kind()
        && one.port() != null
        && other.port() != null
        && one.port().name().equals(other.port().name());
  }

  private static Optional<Finding> blindCounters(Sample sample, PortStatus port) {
    return sample
        .port(port.name())
        .map(PortSample::blindCounters)
        .filter(blind -> !blind.isEmpty() && port.link().state().isUp())
        .map(
            blind ->
                blind.entrySet().stream()
                    .map(entry -> entry.getKey() + " (" + Labels.of(entry.getValue()) + ")")
                    .collect(Collectors.joining(", ", "no rise can show in ", "")))
        .map(message -> Unmeasured.BLIND_COUNTERS.finding(sample.host(), PortId.of(port), message));
  }

  private static List<JobId> jobsDuring(List<Finding> findings, HostEvidence host) {
    Sample newest = host.newest();
    Set<JobId> jobs = new TreeSet<>();
    for (Finding failure : findings.stream().filter(Finding::isFailure).toList()) {
      Evidence evidence = failure.evidence();
      PortId port = failure.port();
      if (evidence == null || port == null || failure.cable() != null || failure.isOfEvents()) {
        newest.openRuns().forEach(run -> jobs.add(run.job()));
        Optional.ofNullable(newest.event()).ifPresent(event -> jobs.add(event.run().job()));
        continue;
      }
      host.rises().stream()
          .filter(
              rise -> rise.port().equals(port.name()) && rise.counter().equals(evidence.counter()))
          .filter(rise -> !rise.from().onClockOf(newest.at()).isBefore(evidence.from()))
          .forEach(rise -> rise.runs().forEach(run -> jobs.add(run.job())));
    }
    return List.copyOf(jobs);
  }
}
