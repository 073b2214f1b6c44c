package io.bhealth.report;

import io.bhealth.judge.RouteMap;
import io.bhealth.model.Internal;
import io.bhealth.model.fabric.Cable;
import io.bhealth.model.fabric.FabricEnd;
import io.bhealth.model.fabric.FabricPort;
import io.bhealth.model.fabric.Forwarding;
import io.bhealth.model.fabric.Sweep;
import io.bhealth.model.fabric.SweptPort;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * One sweep's routes between hosts, which it takes by name. A job's own report finds adapters by
 * the job's records, and on a wide job those take seconds to read.
 */
@Internal
public final class HostRoutes {
  private final RouteMap routes;

  /** {@code hosts} has the host at each switch port that leads to one. */
  HostRoutes(Sweep sweep, Forwarding forwarding, Map<FabricEnd, String> hosts) {
    NavigableMap<FabricEnd, SweptPort> ports = new TreeMap<>(sweep.ports());
    ports.replaceAll(
        (end, port) -> {
          String host = hosts.get(port.port().peer());
          return host == null ? port : describedAs(host, port);
        });
    this.routes =
        new RouteMap(
            new Sweep(sweep.time(), ports, sweep.problems(), sweep.restarted()), forwarding);
  }

  /** Whether any route between two of the hosts crosses a link between switches. */
  public boolean cross(List<String> hosts, Cable link) {
    return routes.pathOf(List.of(), hosts).links().stream()
        .anyMatch(one -> one.identity().equals(link.identity()));
  }

  /** Without records, a route map goes by descriptions, and a factory's names no host. */
  private static SweptPort describedAs(String host, SweptPort swept) {
    FabricPort port = swept.port();
    return new SweptPort(
        new FabricPort(
            port.end(),
            port.subnet(),
            port.onSwitch(),
            host,
            port.portGuid(),
            port.lid(),
            port.link(),
            port.peer()),
        swept.counters(),
        swept.clearing(),
        swept.lastKnown(),
        swept.linkSince(),
        swept.best(),
        swept.lastUp());
  }
}
