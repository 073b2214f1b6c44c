package io.bhealth.ib;

import io.bhealth.model.Link;
import io.bhealth.model.LinkState;
import io.bhealth.model.fabric.FabricEnd;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code iblinkinfo --line}: every port's state, width and speed. */
final class Iblinkinfo {
  static final String TOOL = "iblinkinfo";

  private static final Pattern START = Pattern.compile("0x(\\p{XDigit}{16}) \"");
  private static final Pattern LINK =
      Pattern.compile(
          " +\\d+ +(\\d{1,3})\\[[ \\d]*] ==\\( *(?:(\\d{1,2})X +([\\d.]+)?)?[^/=]*?(\\w+)/");
  private static final int NAME_COLUMNS = 30;

  private Iblinkinfo() {}

  static List<String> arguments() {
    return List.of("--line");
  }

  /** Ports of nodes that the topology lacks are left out. */
  static Map<FabricEnd, Link> parse(String output, Topology topology) {
    Map<FabricEnd, Link> links = new LinkedHashMap<>();
    output.lines().forEach(line -> read(line, topology, links));
    return links;
  }

  private static void read(String line, Topology topology, Map<FabricEnd, Link> links) {
    Matcher start = START.matcher(line);
    Topology.Node node =
        start.lookingAt() ? topology.byPortGuid().get(Guids.of(start.group(1))) : null;
    int from = node == null ? -1 : afterName(line, start.end(), node.description());
    if (node == null || from < 0) {
      return;
    }
    Matcher row = LINK.matcher(line).region(from, line.length());
    if (row.lookingAt()) {
      LinkState state = state(row.group(4));
      links.put(
          new FabricEnd(node.guid(), Integer.parseInt(row.group(1))),
          state == LinkState.DOWN || row.group(2) == null
              ? new Link(state, null, null)
              : LaneSpeeds.link(
                  state, Integer.parseInt(row.group(2)), String.valueOf(row.group(3))));
    }
  }

  /**
   * Either end's description can imitate a link, so the name is skipped by its known length. One
   * that changed since the discovery is skipped only if the line can be read in just one way.
   */
  private static int afterName(String line, int start, String description) {
    String name = " ".repeat(Math.max(0, NAME_COLUMNS - description.length())) + description + '"';
    if (line.startsWith(name, start)) {
      return start + name.length();
    }
    int link = line.indexOf("==(");
    return link >= 0 && link == line.lastIndexOf("==(") ? line.lastIndexOf('"', link) + 1 : -1;
  }

  private static LinkState state(String word) {
    return switch (word) {
      case "Active" -> LinkState.ACTIVE;
      case "Armed" -> LinkState.ARMED;
      case "Initialize" -> LinkState.INIT;
      case "Down" -> LinkState.DOWN;
      default -> LinkState.UNKNOWN;
    };
  }
}
