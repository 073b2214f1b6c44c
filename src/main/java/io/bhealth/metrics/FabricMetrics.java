package io.bhealth.metrics;

import static java.util.Objects.requireNonNull;

import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.Labels;
import io.bhealth.model.fabric.Cable;
import io.bhealth.model.fabric.FabricEnd;
import io.bhealth.model.fabric.SwitchPort;
import io.bhealth.model.metric.Point;
import io.bhealth.report.BadLink;
import io.bhealth.report.FabricState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The bad links and the uncounted switch ports, as of the last sweep. */
final class FabricMetrics {
  private FabricMetrics() {}

  /** Nothing until there is a sweep, and no count of links until two could have shown errors. */
  static List<Point> of(FabricState fabric) {
    if (fabric.sweep() == null) {
      return List.of();
    }
    List<Point> points = new ArrayList<>();
    long uncounted =
        fabric.switches().stream()
            .flatMap(node -> node.ports().stream())
            .filter(port -> port.unmeasured() && port.link().state().isUp())
            .count();
    points.add(OwnMetrics.UNCOUNTED_PORTS.at(Map.of("side", "switch"), (double) uncounted));

    Map<FabricEnd, Map<String, String>> links = new LinkedHashMap<>();
    fabric.findings().stream()
        .filter(finding -> finding.cable() != null && isFault(finding))
        .sorted(
            Comparator.comparing(finding -> !requireNonNull(finding.cable()).isBetweenSwitches()))
        .forEach(
            finding ->
                links.putIfAbsent(
                    BadLink.identity(requireNonNull(finding.cable())), labels(finding)));
    for (String to : List.of("switch", "host")) {
      long bad = links.values().stream().filter(link -> to.equals(link.get("to"))).count();
      if (bad > 0 || fabric.comparedWith() != null) {
        points.add(OwnMetrics.BAD_LINKS.at(Map.of("to", to), (double) bad));
      }
    }
    links.values().stream()
        .limit(OwnMetrics.MOST_NAMED)
        .forEach(labels -> points.add(OwnMetrics.BAD_LINK.at(labels, 1.0)));
    return points;
  }

  private static boolean isFault(Finding finding) {
    return finding.kind() != FindingKind.CONGESTION && finding.kind() != FindingKind.UNMEASURED;
  }

  /** In the same order from whichever end it was seen, so that a link keeps its series. */
  private static List<SwitchPort> ends(Cable cable) {
    return Stream.concat(Stream.of(cable.switchPort()), Stream.ofNullable(cable.farSwitch()))
        .sorted(Comparator.comparing(port -> !port.end().equals(BadLink.identity(cable))))
        .toList();
  }

  private static Map<String, String> labels(Finding worst) {
    Cable cable = requireNonNull(worst.cable());
    List<SwitchPort> ends = ends(cable);
    Map<String, String> labels = new TreeMap<>();
    labels.put("switch", ends.get(0).name());
    labels.put("switch_guid", ends.get(0).guid());
    labels.put("port", Integer.toString(ends.get(0).number()));
    labels.put("kind", Labels.of(worst.kind()));
    labels.put("health", Labels.of(worst.severity()));
    if (cable.isBetweenSwitches()) {
      labels.put("to", "switch");
      labels.put("peer", ends.get(1).name());
      labels.put("peer_port", Integer.toString(ends.get(1).number()));
    } else {
      labels.put("to", "host");
      labels.put("peer", Objects.requireNonNullElse(worst.host(), cable.farName()));
    }
    return labels;
  }
}
