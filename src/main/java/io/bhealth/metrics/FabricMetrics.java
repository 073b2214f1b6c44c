package io.bhealth.metrics;

import static java.util.Objects.requireNonNull;

import io.bhealth.model.Finding;
import io.bhealth.model.Labels;
import io.bhealth.model.fabric.Cable;
import io.bhealth.model.fabric.SwitchPort;
import io.bhealth.model.metric.Point;
import io.bhealth.report.BadLink;
import io.bhealth.report.FabricState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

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

    List<Map<String, String>> links =
        BadLink.among(fabric.findings()).stream()
            .sorted(
                Comparator.comparing(
                    finding -> !requireNonNull(finding.cable()).isBetweenSwitches()))
            .map(FabricMetrics::labels)
            .toList();
    for (String to : List.of("switch", "host")) {
      long bad = links.stream().filter(link -> to.equals(link.get("to"))).count();
      if (bad > 0 || fabric.comparedWith() != null) {
        points.add(OwnMetrics.BAD_LINKS.at(Map.of("to", to), (double) bad));
      }
    }
    links.stream()
        .limit(OwnMetrics.MOST_NAMED)
        .forEach(labels -> points.add(OwnMetrics.BAD_LINK.at(labels, 1.0)));
    return points;
  }

  /** The ends are in the order that {@code fabric} gives them. */
  private static Map<String, String> labels(Finding worst) {
    Cable cable = requireNonNull(worst.cable());
    SwitchPort far = cable.farSwitch();
    Map<String, String> labels = new TreeMap<>();
    labels.put("switch", cable.switchPort().name());
    labels.put("switch_guid", cable.switchPort().guid());
    labels.put("port", Integer.toString(cable.switchPort().number()));
    labels.put("kind", Labels.of(worst.kind()));
    labels.put("health", Labels.of(worst.severity()));
    if (far != null) {
      labels.put("to", "switch");
      labels.put("peer", far.name());
      labels.put("peer_port", Integer.toString(far.number()));
    } else {
      labels.put("to", "host");
      labels.put("peer", Objects.requireNonNullElse(worst.host(), cable.farName()));
    }
    return labels;
  }
}
