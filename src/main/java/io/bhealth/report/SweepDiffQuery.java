package io.bhealth.report;

import io.bhealth.judge.AdapterOwners;
import io.bhealth.judge.CableJudge;
import io.bhealth.judge.CounterJudge;
import io.bhealth.judge.SwitchEnd;
import io.bhealth.model.Counter;
import io.bhealth.model.Evidence;
import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.Limits;
import io.bhealth.model.LinkPolicy;
import io.bhealth.model.NaturalOrder;
import io.bhealth.model.Severity;
import io.bhealth.model.fabric.Cable;
import io.bhealth.model.fabric.CableStep;
import io.bhealth.model.fabric.FabricEnd;
import io.bhealth.model.fabric.HostEnd;
import io.bhealth.model.fabric.Sweep;
import io.bhealth.model.fabric.SweptPort;
import io.bhealth.model.fabric.SwitchPort;
import io.bhealth.store.HostRow;
import io.bhealth.store.SweepRow;
import io.bhealth.store.Tables;
import io.bhealth.window.CableSteps;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compares two sweeps. Each end of a cable is judged on its own, and what both ends see alike, a
 * link's state or a flap, is told once. A partial sweep always leaves a finding.
 */
public final class SweepDiffQuery {
  private final Tables tables;
  private final CableJudge judge;
  private final AdapterOwners owners;
  private final Map<String, HostRow> hosts;

  public SweepDiffQuery(Tables tables, Limits limits, LinkPolicy links) {
    this.tables = tables;
    this.judge = new CableJudge(limits);
    this.owners = tables.cables().owners(links);
    this.hosts =
        tables.hosts().all().stream().collect(Collectors.toMap(HostRow::name, host -> host));
  }

  public SweepDiff between(@Nullable SweepRow from, SweepRow to) {
    Sweep earlier = from == null ? null : tables.sweeps().load(from);
    Sweep later = tables.sweeps().load(to);
    List<CableStep> steps = CableSteps.between(earlier, later, owners::of);

    List<Finding> findings = new ArrayList<>();
    List<SweepDiff.Minor> minor = new ArrayList<>();
    for (CableStep step : steps) {
      List<Finding> found = judge.judge(step);
      found.forEach(finding -> weighed(finding, step).ifPresent(findings::add));
      judge.blind(step).or(() -> unseen(step, later)).ifPresent(findings::add);
      minor.addAll(minor(step, found));
    }
    boolean partial = to.partial() || (from != null && from.partial());
    if (partial && findings.stream().noneMatch(found -> found.kind() == FindingKind.UNMEASURED)) {
      findings.add(unmeasured("partial sweep", "a sweep was partial, so faults may be missing"));
    }
    minor.sort(
        Comparator.comparing((SweepDiff.Minor rise) -> !Counter.roleOf(rise.counter()).isError())
            .thenComparing(rise -> rise.counter().equals(Counter.XMIT_WAIT))
            .thenComparingLong(rise -> -rise.rise().amount()));
    return new SweepDiff(
        from == null || earlier == null ? null : SweepSummary.of(from, earlier),
        SweepSummary.of(to, later),
        withOneFlapACable(findings),
        minor,
        load(steps),
        from == null ? List.of() : names(tables.sweeps().restartedBetween(from, to), later),
        steps.stream()
            .filter(this::wentDownInAReboot)
            .flatMap(step -> Stream.ofNullable(step.host()))
            .map(HostEnd::host)
            .distinct()
            .toList(),
        earlier == null ? List.of() : CableChanges.between(earlier, later));
  }

  /** Allows for what else can take a link down. */
  private Optional<Finding> weighed(Finding finding, CableStep step) {
    boolean flap = finding.kind() == FindingKind.LINK_FLAP;
    if (!finding.kind().isLinkState() && wentDownInAReboot(step)) {
      return flap
          ? Optional.empty()
          : Optional.of(finding.asWarning("the host rebooted, which can cause errors"));
    }
    if (!flap) {
      return Optional.of(finding);
    }
    // Going down once and staying down is told by the link's state.
    if (step.link().state().isDown() && amount(finding) == 1) {
      return Optional.empty();
    }
    if (Duration.between(step.from(), step.to()).compareTo(CounterJudge.MEMORY) > 0) {
      return Optional.of(finding.asWarning("the window is longer than that"));
    }
    boolean stayedUp =
        host(step)
            .filter(host -> SwitchEnd.stayedUp(step, host.bootKnownBy(), host.received()))
            .isPresent();
    return Optional.of(
        stayedUp || step.cable().isBetweenSwitches()
            ? finding
            : finding.asWarning("no record shows that the host stayed up"));
  }

  private boolean wentDownInAReboot(CableStep step) {
    return (step.wentDown() || step.linkSince().isAfter(step.from()))
        && step.to().isAfter(step.from())
        && host(step)
            .filter(
                host ->
                    host.bootKnownBy().isAfter(step.from()) && !host.booted().isAfter(step.to()))
            .isPresent();
  }

  private Optional<HostRow> host(CableStep step) {
    return Optional.ofNullable(step.host())
        .map(end -> hosts.get(end.host()))
        .filter(HostRow::isHeard);
  }

  /** A host's cable of which neither end was seen is told at its switch end. */
  private static Optional<Finding> unseen(CableStep step, Sweep later) {
    Optional<SweptPort> port =
        Optional.ofNullable(later.ports().get(step.cable().switchPort().end()));
    if (step.cable().end() == Cable.End.HOST) {
      port = port.filter(atSwitch -> atSwitch.port().link().state().isUp()).flatMap(later::peerOf);
    }
    return port.filter(own -> SweepSummary.isUnseen(later, own))
        .map(
            own ->
                CableJudge.placed(unmeasured("not seen", "the sweep did not see this port"), step));
  }

  private static Finding unmeasured(String summary, String message) {
    return Finding.of(FindingKind.UNMEASURED, Severity.WARN, null, null, summary, message);
  }

  private static List<SweepDiff.Minor> minor(CableStep step, List<Finding> found) {
    Set<String> told =
        found.stream()
            .flatMap(finding -> Stream.ofNullable(finding.evidence()))
            .map(Evidence::counter)
            .collect(Collectors.toSet());
    return step.deltas().entrySet().stream()
        .filter(entry -> entry.getValue().amount() > 0 && !told.contains(entry.getKey()))
        .filter(entry -> Counter.roleOf(entry.getKey()) != Counter.Role.TRAFFIC)
        .map(entry -> new SweepDiff.Minor(step, entry.getKey(), entry.getValue()))
        .toList();
  }

  /** Sorts the findings, and of a cable's two counts of its flaps keeps the larger. */
  private static List<Finding> withOneFlapACable(List<Finding> findings) {
    Comparator<Finding> worstFirst = Finding::worstFirst;
    findings.sort(
        worstFirst
            .thenComparing(
                finding -> finding.cable() == null || finding.cable().end() == Cable.End.HOST)
            .thenComparing(Finding::place, NaturalOrder::compare));
    Set<FabricEnd> flapped = new HashSet<>();
    List<Finding> kept = new ArrayList<>();
    for (Finding finding : findings) {
      Cable cable = finding.cable();
      if (finding.kind() != FindingKind.LINK_FLAP || cable == null || flapped.add(key(cable))) {
        kept.add(finding);
      }
    }
    return kept;
  }

  private static SweepDiff.Load load(List<CableStep> steps) {
    Map<FabricEnd, Double> byCable = new HashMap<>();
    for (CableStep step : steps) {
      Double load = step.load();
      if (load != null) {
        byCable.merge(key(step.cable()), load, Math::max);
      }
    }
    return SweepDiff.Load.of(byCable.values());
  }

  /** The same for both ends of a cable. */
  private static FabricEnd key(Cable cable) {
    FabricEnd near = cable.switchPort().end();
    SwitchPort far = cable.farSwitch();
    return far == null || near.compareTo(far.end()) < 0 ? near : far.end();
  }

  private static long amount(Finding finding) {
    return finding.evidence() == null ? 0 : finding.evidence().amount();
  }

  private static List<String> names(Set<String> guids, Sweep sweep) {
    Map<String, String> names = new HashMap<>();
    sweep.ports().forEach((end, port) -> names.put(end.node(), port.port().nodeName()));
    return guids.stream()
        .map(guid -> names.getOrDefault(guid, guid))
        .sorted(NaturalOrder::compare)
        .toList();
  }
}
