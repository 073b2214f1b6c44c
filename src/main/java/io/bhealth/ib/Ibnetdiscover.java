package io.bhealth.ib;

import io.bhealth.exec.Outcome;
import io.bhealth.model.Link;
import io.bhealth.model.LinkState;
import io.bhealth.model.fabric.FabricEnd;
import io.bhealth.model.fabric.FabricPort;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * {@code ibnetdiscover}: node GUIDs and cables. A description is read only where it runs to the
 * last quote of its line, and nothing is read from behind a peer's description but the link.
 */
final class Ibnetdiscover {
  static final String TOOL = "ibnetdiscover";

  private static final String HEX = "(\\p{XDigit}{1,16})";
  private static final Pattern ORIGIN =
      Pattern.compile("# Initiated from node " + HEX + " port " + HEX);
  private static final Pattern SWITCH_GUIDS =
      Pattern.compile("switchguid=0x" + HEX + "\\(" + HEX + "\\)");
  private static final Pattern NODE =
      Pattern.compile(
          "(Switch|Ca|Rt)\\s*\\d+\\s+\"[SHR]-"
              + HEX
              + "\"\\s*# \"(.*)\"(?:[^\"]* lid (\\d{1,5}) )?[^\"]*",
          Pattern.DOTALL);
  private static final Pattern PORT =
      Pattern.compile(
          "\\[(\\d{1,3})](?:\\("
              + HEX
              + "\\))?\\s*\"[SHR]-"
              + HEX
              + "\"\\[(\\d{1,3})][^#]*#(?: lid (\\d{1,5}) )?");
  private static final Pattern LINK = Pattern.compile(" (\\d{1,2})x(\\w+)");

  /** A row of {@code --ports}, which knows an adapter only by its port GUID. */
  private static final Pattern PORTS_ROW =
      Pattern.compile(
          "(CA|SW|RT) +(\\d{1,5}) +(\\d{1,3}) 0x"
              + HEX
              + " (\\d{1,2})x (\\w+) - \\w\\w +\\d+ +(\\d{1,3}) 0x"
              + HEX
              + " \\( '(.*?)' - '");

  /** NodeInfo or PortInfo. Other attributes fail routinely on nodes that lack them. */
  private static final Pattern UNANSWERED = Pattern.compile("Attr 0x1[15]:\\w+\\) bad status");

  private final String subnet;
  private final Map<String, Topology.Node> nodes = new LinkedHashMap<>();
  private final Map<FabricEnd, FabricPort> cabled = new LinkedHashMap<>();
  private final Map<String, Topology.Node> byPortGuid = new HashMap<>();
  private final Map<String, String> switchPortGuids = new HashMap<>();
  private Topology.@Nullable Node current;
  private @Nullable String origin;

  private Ibnetdiscover(String subnet) {
    this.subnet = subnet;
  }

  /** Also saves the discovery for the other tools, if given a file. */
  static Topology run(Diags diags, @Nullable Path cache) {
    List<String> arguments = cache == null ? List.of() : List.of("--cache", cache.toString());
    return parse(diags.succeed(TOOL, arguments), diags.subnet());
  }

  static Topology parse(Outcome.Exited output, String subnet) {
    Ibnetdiscover parser = new Ibnetdiscover(subnet);
    output.stdout().lines().forEach(parser::read);
    if (parser.nodes.isEmpty()) {
      throw Diags.failure(TOOL, output);
    }
    int unanswered = (int) UNANSWERED.matcher(output.stderr()).results().count();
    return new Topology(parser.nodes, parser.cabled, parser.byPortGuid, parser.origin, unanswered);
  }

  private void read(String line) {
    Matcher match = PORT.matcher(line);
    if (match.lookingAt()) {
      if (current != null) {
        port(current, match, line.substring(line.lastIndexOf('"')));
      }
    } else if (match.usePattern(NODE).matches()) {
      current =
          node(match.group(2), match.group(1).equals("Switch"), match.group(3), match.group(4));
    } else if (match.usePattern(SWITCH_GUIDS).lookingAt()) {
      switchPortGuids.put(Guids.of(match.group(1)), Guids.of(match.group(2)));
    } else if (match.usePattern(ORIGIN).lookingAt()) {
      origin = Guids.of(match.group(2));
    } else if (match.usePattern(PORTS_ROW).lookingAt()) {
      portsRow(match);
    } else if (line.isEmpty()) {
      current = null;
    }
  }

  private Topology.Node node(
      String digits, boolean isSwitch, String description, @Nullable String lid) {
    String guid = Guids.of(digits);
    Topology.Node node = new Topology.Node(guid, isSwitch, description, isSwitch ? lid(lid) : 0);
    nodes.put(guid, node);
    if (isSwitch) {
      byPortGuid.put(switchPortGuids.getOrDefault(guid, guid), node);
    }
    return node;
  }

  private void port(Topology.Node node, Matcher row, String afterNames) {
    Matcher link = LINK.matcher(afterNames);
    add(
        node,
        row.group(1),
        row.group(2),
        row.group(5),
        link.find() ? link(link.group(1), link.group(2)) : Link.UNKNOWN,
        new FabricEnd(Guids.of(row.group(3)), Integer.parseInt(row.group(4))));
  }

  private void portsRow(Matcher row) {
    add(
        node(row.group(4), row.group(1).equals("SW"), row.group(9), row.group(2)),
        row.group(3),
        row.group(4),
        row.group(2),
        link(row.group(5), row.group(6)),
        new FabricEnd(Guids.of(row.group(8)), Integer.parseInt(row.group(7))));
  }

  private void add(
      Topology.Node node,
      String number,
      @Nullable String guidDigits,
      @Nullable String lid,
      Link link,
      FabricEnd peer) {
    FabricEnd end = new FabricEnd(node.guid(), Integer.parseInt(number));
    String portGuid = node.isSwitch() || guidDigits == null ? null : Guids.of(guidDigits);
    if (portGuid != null) {
      byPortGuid.put(portGuid, node);
    }
    int portLid = node.isSwitch() ? node.lid() : lid(lid);
    cabled.put(
        end,
        new FabricPort(
            end, subnet, node.isSwitch(), node.description(), portGuid, portLid, link, peer));
  }

  private static Link link(String width, String speed) {
    return LaneSpeeds.link(LinkState.UNKNOWN, Integer.parseInt(width), speed);
  }

  /** 0 for none. Ports that await one also show 65535, which is no unicast address. */
  static int lid(@Nullable String text) {
    int lid = text == null ? 0 : Integer.parseInt(text);
    return lid < DumpFts.UNICAST_LIDS ? lid : 0;
  }
}
