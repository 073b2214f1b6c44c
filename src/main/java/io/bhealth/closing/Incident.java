package io.bhealth.closing;

import static java.util.Objects.requireNonNull;

import io.bhealth.model.Decision;
import io.bhealth.model.FindingKind;
import io.bhealth.model.NaturalOrder;
import io.bhealth.model.fabric.SwitchPort;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Decisions with one likely cause: hosts that failed together behind one switch, or came back
 * together. A decision on its own is an incident too.
 *
 * @param behind any port of that switch; null if no sweep has shown where the host is plugged in
 */
public record Incident(List<Decision> decisions, @Nullable SwitchPort behind) {
  /** Hosts sample once a minute, so they do not all see a switch go or return at the same time. */
  private static final Duration SAMPLING_SPREAD = Duration.ofSeconds(90);

  /** A sweep's decisions are made together, but confirmed one by one. */
  private static final Duration ROUND_SPREAD = Duration.ofSeconds(3);

  private record Cause(String switchGuid, boolean opening) {}

  /**
   * Groups decisions, each time taking the switch that explains the most hosts.
   *
   * @param switches where the ports that a decision is about are plugged in
   */
  public static List<Incident> among(
      List<Decision> decisions, Function<Decision, List<SwitchPort>> switches) {
    Map<Cause, Set<Decision>> candidates = new LinkedHashMap<>();
    Map<String, SwitchPort> ports = new HashMap<>();
    for (Decision decision : decisions) {
      for (SwitchPort port : switches.apply(decision)) {
        ports.put(port.guid(), port);
        candidates
            .computeIfAbsent(
                new Cause(port.guid(), decision.action() == Decision.Action.OPEN),
                unused -> new LinkedHashSet<>())
            .add(decision);
      }
    }
    List<Incident> incidents = new ArrayList<>();
    Set<Decision> left = new LinkedHashSet<>(decisions);
    while (!candidates.isEmpty()) {
      Cause cause =
          Collections.max(
                  candidates.entrySet(), Comparator.comparingInt(entry -> entry.getValue().size()))
              .getKey();
      Set<Decision> together = requireNonNull(candidates.remove(cause));
      incidents.add(new Incident(List.copyOf(together), ports.get(cause.switchGuid())));
      left.removeAll(together);
      candidates.values().forEach(others -> others.removeAll(together));
      candidates.values().removeIf(Set::isEmpty);
    }
    left.forEach(alone -> incidents.add(new Incident(List.of(alone), null)));
    incidents.sort(
        Comparator.comparingInt(incident -> decisions.indexOf(incident.decisions.get(0))));
    return incidents;
  }

  public List<String> hosts() {
    return decisions.stream().map(Decision::host).distinct().sorted(NaturalOrder::compare).toList();
  }

  /** Whether any other host that is part of it has had the time to show. */
  public boolean isCompleteAt(Instant now) {
    Decision first = decisions.get(0);
    boolean seenByHosts =
        first.findings().stream()
            .allMatch(
                finding -> finding.cable() == null && finding.kind() == FindingKind.LINK_DOWN);
    return behind == null
        || Duration.between(first.time(), now)
                .abs()
                .compareTo(seenByHosts ? SAMPLING_SPREAD : ROUND_SPREAD)
            >= 0;
  }
}
