package io.bhealth.ib;

import io.bhealth.model.Link;
import io.bhealth.model.LinkState;
import io.bhealth.model.ResetScope;
import io.bhealth.model.fabric.FabricEnd;
import io.bhealth.model.fabric.FabricPort;
import io.bhealth.model.fabric.Forwarding;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One subnet, discovered once, whose counters can then be read and cleared. */
final class Subnet {
  static final String PERFQUERY = "perfquery";

  private final Diags diags;
  private final List<String> fromCache;
  private final Topology topology;
  private final Map<FabricEnd, FabricPort> ports = new TreeMap<>();

  /**
   * Discovers it, or throws if there is nothing to sweep.
   *
   * @param cache where the discovery is kept for the other tools; null to let each make its own
   */
  Subnet(Diags diags, @Nullable Path cache, Map<String, String> names) {
    this.diags = diags;
    this.fromCache = cache == null ? List.of() : List.of("--load-cache", cache.toString());
    this.topology = Ibnetdiscover.run(diags, cache);
    if (topology.cabled().isEmpty()) {
      throw new FabricException(
          "the local port is down, or its peer is silent: the discovery found no other node");
    }
    String output = diags.succeed(Iblinkinfo.TOOL, cached(Iblinkinfo.arguments())).stdout();
    Map<FabricEnd, Link> links = Iblinkinfo.parse(output, topology);
    if (links.isEmpty()) {
      throw new FabricException(Iblinkinfo.TOOL + " listed no port");
    }
    topology.cabled().keySet().forEach(end -> links.putIfAbsent(end, Link.UNKNOWN));
    links.forEach((end, link) -> add(end, link, names));
    // Asking for counters now would only raise the switches' relay errors.
    if (ports.values().stream()
        .anyMatch(
            port ->
                port.portGuid() != null
                    && port.portGuid().equals(topology.origin())
                    && port.link().state().isDown())) {
      throw new FabricException("no subnet manager has made the local port active");
    }
  }

  private void add(FabricEnd end, Link link, Map<String, String> names) {
    Topology.Node node = Objects.requireNonNull(topology.nodes().get(end.node()));
    FabricPort cabled = topology.cabled().get(end);
    if (cabled != null || node.isSwitch()) {
      ports.put(
          end,
          new FabricPort(
              end,
              diags.subnet(),
              node.isSwitch(),
              names.getOrDefault(node.guid(), node.description()),
              cabled == null ? null : cabled.portGuid(),
              cabled == null ? node.lid() : cabled.lid(),
              link,
              cabled == null || link.state() == LinkState.DOWN ? null : cabled.peer()));
    }
  }

  Map<FabricEnd, FabricPort> ports() {
    return ports;
  }

  /** What the discovery missed. */
  List<String> problems() {
    List<String> problems = new ArrayList<>();
    List<FabricPort> silent =
        ports.values().stream()
            .filter(port -> port.peer() == null && port.link().state().isUp())
            .toList();
    if (!silent.isEmpty()) {
      problems.add("no answer from the node behind " + PortList.of(silent));
    } else if (topology.unanswered() > 0) {
      problems.add("no answer to " + topology.unanswered() + " of the discovery's queries");
    }
    List<FabricPort> unknown =
        ports.values().stream().filter(port -> port.link().state() == LinkState.UNKNOWN).toList();
    if (!unknown.isEmpty()) {
      problems.add("no link state from " + PortList.of(unknown));
    }
    return problems;
  }

  Ibqueryerrors.Counts query(Ibqueryerrors.Mode mode) {
    return Ibqueryerrors.parse(
        diags.run(Ibqueryerrors.TOOL, cached(mode.arguments())), mode, topology, ports.values());
  }

  List<String> switchesMissingFrom(Forwarding forwarding) {
    return ports.values().stream()
        .filter(port -> port.onSwitch() && !forwarding.tables().containsKey(port.end().node()))
        .map(FabricPort::nodeName)
        .distinct()
        .toList();
  }

  void clear(FabricPort port, ResetScope scope) {
    diags.succeed(PERFQUERY, clearing(port.lid(), port.end().port(), scope));
  }

  /** The numbers have a fixed length, so that sudoers can match them without a wildcard. */
  static List<String> clearing(int lid, int port, ResetScope scope) {
    return List.of("-R", "0x%04x".formatted(lid), "0x%02x".formatted(port), scope.mask());
  }

  /** A problem, with the subnet's name if it has one. */
  String label(String problem) {
    return label(diags, problem);
  }

  static String label(Diags diags, String problem) {
    return diags.localPort() == null ? problem : diags.localPort() + ": " + problem;
  }

  private List<String> cached(List<String> arguments) {
    return Stream.concat(arguments.stream(), fromCache.stream()).toList();
  }
}
