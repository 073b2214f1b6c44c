package io.bhealth.report;

import io.bhealth.model.Finding;
import io.bhealth.model.Internal;
import io.bhealth.model.PortId;
import io.bhealth.model.fabric.Cable;
import io.bhealth.store.Cables;
import io.bhealth.store.Tables;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What stands against hosts' cables at the host end, or keeps their hosts closed. */
@Internal
public final class HostEnds {
  private HostEnds() {}

  /** Each finding is placed on its cable. One on a port that no sweep has placed is left out. */
  public static List<Finding> of(Tables tables, List<HostSummary> hosts) {
    Map<String, List<Finding>> byHost = new LinkedHashMap<>();
    for (HostSummary host : hosts) {
      List<Finding> found =
          Stream.concat(
                  host.findings().stream().filter(finding -> finding.cable() == null),
                  closedFor(tables, host))
              .filter(finding -> finding.kind().isOfCable())
              .toList();
      if (!found.isEmpty()) {
        byHost.put(host.name(), found);
      }
    }
    Map<String, List<Cables.Plug>> plugs = tables.cables().plugsOf(byHost.keySet());
    List<Finding> placed = new ArrayList<>();
    byHost.forEach(
        (host, found) ->
            found.forEach(
                finding ->
                    onCable(finding, plugs.getOrDefault(host, List.of())).ifPresent(placed::add)));
    return placed;
  }

  /** A closed host runs no jobs, so its errors age away with the cable no better. */
  private static Stream<Finding> closedFor(Tables tables, HostSummary host) {
    return host.closeReason() == null
        ? Stream.empty()
        : tables.decisions().since(Instant.EPOCH, host.name(), 1).stream()
            .flatMap(closure -> closure.findings().stream())
            .map(cause -> cause.asWarning(host.name() + " is still closed for this"));
  }

  private static Optional<Finding> onCable(Finding finding, List<Cables.Plug> plugs) {
    PortId port = finding.port();
    if (finding.cable() != null) {
      return Optional.of(finding);
    }
    // An adapter that only its description names is taken for the host's port if it is the only
    // one.
    return plugs.stream()
        .filter(
            plug ->
                plug.port() == null
                    ? plugs.size() == 1
                    : port != null && port.name().equals(plug.port()))
        .findFirst()
        .map(
            plug ->
                finding.at(
                    plug.host(),
                    port,
                    new Cable(Cable.End.HOST, plug.switchPort(), null, plug.host())));
  }
}
