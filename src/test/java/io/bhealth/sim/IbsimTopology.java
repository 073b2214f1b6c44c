package io.bhealth.sim;

import io.bhealth.model.fabric.FabricPort;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A {@link FatTree} as ibsim's topology file. The tools run on its first node. */
final class IbsimTopology {
  private IbsimTopology() {}

  static String of(FatTree tree) {
    Map<String, List<FabricPort>> ports =
        tree.ports().stream().collect(Collectors.groupingBy(port -> port.end().node()));
    Map<String, FatTree.Node> nodes =
        tree.nodes().stream().collect(Collectors.toMap(FatTree.Node::guid, node -> node));
    StringBuilder text = new StringBuilder();
    for (FatTree.Node node : tree.nodes()) {
      text.append(header(node, ports.get(node.guid())));
      for (FabricPort port : ports.get(node.guid())) {
        FatTree.Node peer = nodes.get(port.peer().node());
        text.append(
            "[%d]\t\"%s\"[%d]\t# %s\"%s\" lid %d %dx%s\n"
                .formatted(
                    port.end().port(),
                    peer.name(),
                    port.peer().port(),
                    port.onSwitch() ? "" : "lid " + node.lid() + " lmc 0 ",
                    peer.name(),
                    peer.lid(),
                    port.link().width(),
                    SimPort.laneSpeed(port.link().rateGbps().intValue(), port.link().width())));
      }
      text.append('\n');
    }
    return text.toString();
  }

  private static String header(FatTree.Node node, List<FabricPort> ports) {
    FabricPort last = ports.get(ports.size() - 1);
    // ibsim adds the port's number to an adapter's GUID.
    return last.onSwitch()
        ? "switchguid=%s\nSwitch\t%d \"%s\"\t# \"%s\" base port 0 lid %d lmc 0\n"
            .formatted(node.guid(), last.end().port(), node.name(), node.description(), node.lid())
        : "caguid=%s\nCa\t1 \"%s\"\t# \"%s\"\n"
            .formatted(
                FatTree.hex(Long.parseUnsignedLong(node.guid().substring(2), 16) - 1),
                node.name(),
                node.description());
  }
}
