package io.bhealth.report;

import io.bhealth.evaluator.CableFindings;
import io.bhealth.judge.CableJudge;
import io.bhealth.model.Count;
import io.bhealth.model.Counter;
import io.bhealth.model.Internal;
import io.bhealth.model.Limits;
import io.bhealth.model.Link;
import io.bhealth.model.NaturalOrder;
import io.bhealth.model.fabric.FabricEnd;
import io.bhealth.model.fabric.FabricPort;
import io.bhealth.model.fabric.Sweep;
import io.bhealth.model.fabric.SweptPort;
import io.bhealth.store.SweepRow;
import io.bhealth.store.Tables;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The fabric after the last sweep. Its switches change only with a sweep, so they are kept. */
public final class FabricQuery {
  private final CableJudge judge;
  private FabricState kept = FabricState.UNSWEPT;
  private @Nullable Routed routed;

  private record Routed(SweepRow sweep, HostRoutes routes) {}

  public FabricQuery(Limits limits) {
    this.judge = new CableJudge(limits);
  }

  /**
   * What {@code fabric} lists: the last sweep, with what stands against these hosts' cables at
   * either end.
   */
  @Internal
  public FabricState listed(Tables tables, List<HostSummary> hosts) {
    return state(tables).withErrorsOf(hosts).plus(HostEnds.of(tables, hosts));
  }

  /** Without the errors on hosts' cables, which {@link #listed} adds. */
  public synchronized FabricState state(Tables tables) {
    SweepRow last = tables.sweeps().lastExamined().orElse(null);
    if (last == null) {
      return FabricState.UNSWEPT;
    }
    if (kept.sweep() == null || !kept.sweep().row().equals(last)) {
      Sweep sweep = tables.sweeps().load(last);
      kept =
          new FabricState(
              SweepSummary.of(last, sweep),
              tables.sweeps().before(last).map(SweepRow::time).orElse(null),
              switches(sweep, hostsByPort(tables)),
              EarlierFaults.of(tables, last, sweep, judge));
    }
    return new FabricState(
            kept.sweep(),
            kept.comparedWith(),
            kept.switches(),
            CableFindings.read(tables, last, judge))
        .plus(kept.findings());
  }

  /** Those of the last sweep that was asked for are kept. */
  @Internal
  public synchronized HostRoutes routes(Tables tables, SweepRow sweep) {
    if (routed == null || !routed.sweep().equals(sweep)) {
      routed =
          new Routed(
              sweep,
              new HostRoutes(
                  tables.sweeps().topology(sweep),
                  tables.sweeps().forwarding(sweep),
                  hostsByPort(tables)));
    }
    return routed.routes();
  }

  private static Map<FabricEnd, String> hostsByPort(Tables tables) {
    Map<FabricEnd, String> hosts = new HashMap<>();
    tables.cables().plugsOf(Set.copyOf(KnownHosts.all(tables))).values().stream()
        .flatMap(List::stream)
        .forEach(plug -> hosts.put(plug.switchPort().end(), plug.host()));
    return hosts;
  }

  private static List<FabricState.Switch> switches(Sweep sweep, Map<FabricEnd, String> hosts) {
    Map<String, List<SweptPort>> byNode =
        sweep.ports().values().stream()
            .filter(port -> port.port().onSwitch())
            .collect(
                Collectors.groupingBy(
                    port -> port.end().node(), TreeMap::new, Collectors.toList()));
    return byNode.entrySet().stream()
        .map(
            node ->
                new FabricState.Switch(
                    node.getKey(),
                    node.getValue().get(0).port().nodeName(),
                    node.getValue().stream()
                        .filter(port -> port.lastUp() != null || !port.lastKnown().state().isDown())
                        .map(port -> port(sweep, port, hosts.get(port.end())))
                        .toList()))
        .sorted(Comparator.comparing(FabricState.Switch::name, NaturalOrder::compare))
        .toList();
  }

  private static FabricState.Port port(Sweep sweep, SweptPort port, @Nullable String host) {
    Optional<FabricPort> peer = sweep.peerOf(port).map(SweptPort::port);
    boolean blind =
        port.counters().isEmpty()
            || port.counters().entrySet().stream()
                .anyMatch(
                    counter ->
                        counter.getValue().count().status() != Count.Status.LIVE
                            && Counter.roleOf(counter.getKey()).isError());
    Link link = port.port().link();
    return new FabricState.Port(
        port.end().port(),
        link,
        peer.map(FabricPort::nodeName).orElse(null),
        peer.map(far -> far.end().port()).orElse(null),
        SweepSummary.isUnseen(sweep, port) || (link.state().isUp() && blind),
        peer.filter(FabricPort::onSwitch).map(far -> far.end().node()).orElse(null),
        host,
        port.linkSince());
  }
}
