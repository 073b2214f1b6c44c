package io.bhealth.testing;

import io.bhealth.model.fabric.FabricEnd;
import io.bhealth.model.fabric.FabricPort;
import io.bhealth.model.fabric.FabricReading;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes a reading as ibdiagnet would, with the columns that programs reading real dumps use. */
public final class DumpText {
  public static final String M_KEY = "0x5ec2e75ec2e75ec2";

  private DumpText() {}

  public static String section(String name, String header, Stream<String> rows) {
    return "START_%s\n%s\n%sEND_%s\n\n"
        .formatted(name, header, rows.map(row -> row + "\n").collect(Collectors.joining()), name);
  }

  public static String counters(String guid, int clear, String sent) {
    return section(
        "CC_HCA_STATISTICS_QUERY",
        "NodeGUID,PortGUID,portNum,clear,cnp_ignored,cnp_handled,marked_packets,cnp_sent",
        Stream.of("%s,%s,1,%d,N/A,0,0,%s".formatted(guid, guid, clear, sent)));
  }

  public static String of(FabricReading reading) {
    List<FabricPort> ports = reading.ports();
    Map<String, String> columns = new TreeMap<>(io.bhealth.ib.CounterNames.ERRORS);
    io.bhealth.ib.CounterNames.TRAFFIC.forEach(
        (column, name) -> columns.put(column + "Extended", name));
    return section(
            "NODES",
            "NodeDesc,NodeType,NodeGUID",
            ports.stream()
                .map(
                    port ->
                        "\"%s\",%d,%s"
                            .formatted(port.nodeName(), port.onSwitch() ? 2 : 1, port.end().node()))
                .distinct())
        + section(
            "PORTS",
            "NodeGuid,PortGuid,PortNum,MKey,LID,LinkWidthActv,LinkSpeedActv,PortState",
            ports.stream().map(DumpText::port))
        + section(
            "LINKS",
            "NodeGuid1,PortNum1,NodeGuid2,PortNum2",
            ports.stream()
                .filter(port -> port.peer() != null && port.end().compareTo(port.peer()) < 0)
                .map(port -> cells(port.end()) + "," + cells(port.peer())))
        + section(
            "PM_INFO",
            "NodeGUID,PortNumber," + String.join(",", columns.keySet()),
            ports.stream()
                .map(
                    port ->
                        cells(port.end())
                            + columns.values().stream()
                                .map(name -> "," + reading.values().get(port.end()).get(name))
                                .collect(Collectors.joining())));
  }

  private static String port(FabricPort port) {
    String node = port.end().node();
    return "%s,%s,%d,%s,%d,%d,%d,%d"
        .formatted(
            node,
            node,
            port.end().port(),
            M_KEY,
            port.lid(),
            Objects.equals(port.link().width(), 2) ? 16 : 2,
            port.onSwitch() ? 2052 : 2048,
            port.link().state().isUp() ? 4 : 1);
  }

  private static String cells(FabricEnd end) {
    return end.node() + "," + end.port();
  }
}
