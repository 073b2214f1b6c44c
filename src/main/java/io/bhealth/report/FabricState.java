package io.bhealth.report;

import io.bhealth.model.Evidence;
import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.Internal;
import io.bhealth.model.Link;
import io.bhealth.model.LinkState;
import io.bhealth.model.Words;
import io.bhealth.model.fabric.Cable;
import io.bhealth.model.fabric.FabricEnd;
import io.bhealth.model.fabric.SweepConfig;
import io.bhealth.model.fabric.SwitchPort;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The fabric as of the last sweep that the poller examined.
 *
 * @param sweep null if there is none
 * @param comparedWith when the sweep before was taken; null if there is none, and so no rises
 * @param findings worst first
 */
public record FabricState(
    @Nullable SweepSummary sweep,
    @Nullable Instant comparedWith,
    List<Switch> switches,
    List<Finding> findings) {
  public static final FabricState UNSWEPT = new FabricState(null, null, List.of(), List.of());
  private static final int MISSED_SWEEPS = 3;
  private static final Pattern SHELL_WORD = Pattern.compile("\\w[\\w./-]*");

  /** With no interval set, sweeps older than this have stopped. */
  @Internal public static final Duration STALE_UNSCHEDULED = Duration.ofHours(24);

  /** A switch, and those of its ports that are up or ever were. */
  public record Switch(String guid, String name, List<Port> ports) {
    public long up() {
      return ports.stream().filter(port -> port.link().state().isUp()).count();
    }

    @Internal
    public boolean isReached() {
      return ports.isEmpty()
          || ports.stream().anyMatch(port -> port.link().state() != LinkState.UNKNOWN);
    }

    @Internal
    public Optional<Port> port(int number) {
      return ports.stream().filter(port -> port.number() == number).findFirst();
    }

    public long unmeasured() {
      return ports.stream().filter(Port::unmeasured).count();
    }
  }

  /**
   * A switch's port.
   *
   * @param peer the name of what was last seen at the other end, and {@code peerPort} its port
   * @param unmeasured whether it was not seen, or has an error counter that is pinned or not read
   * @param peerSwitch the peer's GUID, if it is a switch
   * @param host the host that the peer is in, if that is known
   * @param since the first sweep that saw the link as it was last seen
   */
  public record Port(
      int number,
      Link link,
      @Nullable String peer,
      @Nullable Integer peerPort,
      boolean unmeasured,
      @Internal @Nullable String peerSwitch,
      @Internal @Nullable String host,
      @Internal @Nullable Instant since) {
    /** One of whose peer only the name is known. */
    public Port(
        int number,
        Link link,
        @Nullable String peer,
        @Nullable Integer peerPort,
        boolean unmeasured) {
      this(number, link, peer, peerPort, unmeasured, null, null, null);
    }

    /** Null unless it leads to a switch. */
    @Internal
    public @Nullable SwitchPort farSwitch() {
      return peerSwitch == null || peer == null || peerPort == null
          ? null
          : new SwitchPort(peerSwitch, peer, peerPort);
    }
  }

  /** What a finding is about. Both ends see a link's state alike, and each has its own errors. */
  private record Matter(
      List<SwitchPort> cable, FindingKind kind, Cable.@Nullable End end, @Nullable String counter) {
    static Matter of(Finding finding) {
      Cable cable = finding.cable();
      Evidence rise = finding.evidence();
      return new Matter(
          ends(finding).toList(),
          finding.kind(),
          rise == null || cable == null ? null : cable.end(),
          rise == null ? null : rise.counter());
    }
  }

  /**
   * A switch, with the findings on its cables at either end.
   *
   * @param counted whether its counters could have shown errors or congestion
   */
  public record Judged(
      Switch node, HostSummary.Health health, List<Finding> findings, @Internal boolean counted) {
    public Judged(Switch node, HostSummary.Health health, List<Finding> findings) {
      this(node, health, findings, true);
    }

    /** Null if none was found where none could be. */
    @Internal
    public @Nullable Long faults() {
      return ifKnown(findings.size() - congested());
    }

    @Internal
    public @Nullable Long congestedIfKnown() {
      return ifKnown(congested());
    }

    private @Nullable Long ifKnown(long found) {
      return counted || found > 0 ? found : null;
    }

    public long congested() {
      return findings.stream().filter(finding -> finding.kind() == FindingKind.CONGESTION).count();
    }

    public List<Finding> on(Port port) {
      FabricEnd end = new FabricEnd(node.guid(), port.number());
      return findings.stream()
          .filter(finding -> ends(finding).anyMatch(own -> own.end().equals(end)))
          .toList();
    }
  }

  /**
   * Adds the errors at the switch end of hosts' cables, as judged with each host's reboots in mind.
   */
  public FabricState withErrorsOf(List<HostSummary> hosts) {
    Stream<Finding> errors =
        hosts.stream()
            .flatMap(host -> host.findings().stream())
            .filter(
                finding ->
                    finding.cable() != null
                        && finding.evidence() != null
                        && finding.kind() != FindingKind.CONGESTION);
    return new FabricState(
        sweep,
        comparedWith,
        switches,
        Stream.concat(findings.stream(), errors).sorted(Finding::worstFirst).toList());
  }

  /** Adds findings on cables, but for those that say what an earlier one does. */
  @Internal
  public FabricState plus(List<Finding> more) {
    Set<Matter> told =
        findings.stream().map(Matter::of).collect(Collectors.toCollection(HashSet::new));
    List<Finding> all = new ArrayList<>(findings);
    for (Finding finding : more) {
      if (told.add(Matter.of(finding))) {
        all.add(finding);
      }
    }
    all.sort(Finding::worstFirst);
    return new FabricState(sweep, comparedWith, switches, all);
  }

  /** Whether the sweep had no problem, and measured every port in use. */
  @Internal
  public boolean isWhole() {
    return sweep != null
        && sweep.problems().isEmpty()
        && switches.stream().allMatch(node -> node.unmeasured() == 0);
  }

  @Internal
  public List<Finding> betweenSwitches() {
    return findings.stream()
        .filter(finding -> finding.cable() != null && finding.cable().isBetweenSwitches())
        .toList();
  }

  /** Those that need attention first, and then by name. */
  public List<Judged> judged() {
    Map<String, List<Finding>> bySwitch = new HashMap<>();
    for (Finding finding : findings) {
      ends(finding)
          .map(SwitchPort::guid)
          .distinct()
          .forEach(
              guid -> bySwitch.computeIfAbsent(guid, unused -> new ArrayList<>()).add(finding));
    }
    return switches.stream()
        .map(node -> judge(node, bySwitch.getOrDefault(node.guid(), List.of())))
        .sorted(Comparator.comparing(Judged::health))
        .toList();
  }

  /** The switches that a name or a GUID stands for. Unmanaged ones often share a name. */
  @Internal
  public List<Judged> named(String text) {
    return judged().stream()
        .filter(one -> SwitchName.matches(text, one.node().name(), one.node().guid()))
        .toList();
  }

  @Internal
  public Optional<Port> port(SwitchPort port) {
    return switches.stream()
        .filter(node -> node.guid().equals(port.guid()))
        .findFirst()
        .flatMap(node -> node.port(port.number()));
  }

  /** {@code leaf01/7}, for a command line. */
  @Internal
  public String argument(SwitchPort port) {
    return argument(port.guid(), port.name()) + "/" + port.number();
  }

  /** By GUID where the name is shared or needs quoting. */
  String argument(String guid, String name) {
    String brief = SwitchName.brief(name);
    boolean usable =
        SHELL_WORD.matcher(brief).matches()
            && switches.stream()
                    .filter(node -> SwitchName.matches(brief, node.name(), node.guid()))
                    .count()
                == 1;
    return usable ? brief : guid;
  }

  /** What makes this less than the whole fabric, now. */
  public List<String> caveats(SweepConfig config, Instant now) {
    Duration interval = config.interval();
    if (sweep == null) {
      return interval == null
          ? List.of()
          : List.of(
              "sweep.interval is set, but no sweep has been stored; the poller's log says why");
    }
    List<String> caveats = new ArrayList<>();
    Duration age = Duration.between(sweep.row().time(), now);
    if (age.compareTo(
            interval == null
                ? STALE_UNSCHEDULED
                : interval.multipliedBy(MISSED_SWEEPS).plus(config.timeout()))
        > 0) {
      caveats.add(
          "the last sweep was "
              + Words.duration(age)
              + " ago, so the state of the switches is out of date");
    }
    if (!sweep.problems().isEmpty()) {
      caveats.add(
          "the last sweep was partial: "
              + sweep.problems().get(0)
              + (sweep.problems().size() > 1
                  ? ", and " + (sweep.problems().size() - 1) + " more"
                  : ""));
    }
    return caveats;
  }

  private Judged judge(Switch node, List<Finding> found) {
    HostSummary.Health health;
    if (!found.isEmpty()) {
      health = found.get(0).isFailure() ? HostSummary.Health.FAIL : HostSummary.Health.WARN;
    } else {
      health =
          comparedWith == null || node.unmeasured() > 0
              ? HostSummary.Health.UNKNOWN
              : HostSummary.Health.OK;
    }
    boolean blind = node.unmeasured() > 0 && node.unmeasured() == node.ports().size();
    return new Judged(node, health, found, comparedWith != null && !blind);
  }

  private static Stream<SwitchPort> ends(Finding finding) {
    return Stream.ofNullable(finding.cable())
        .flatMap(
            cable ->
                Stream.concat(Stream.of(cable.switchPort()), Stream.ofNullable(cable.farSwitch())));
  }
}
