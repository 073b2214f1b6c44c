package io.bhealth.judge;

import io.bhealth.model.HostNames;
import io.bhealth.model.PortStatus;
import io.bhealth.model.PortWindow;
import io.bhealth.model.fabric.FabricPort;
import io.bhealth.model.fabric.Sweep;
import io.bhealth.model.fabric.SweptPort;
import io.bhealth.model.fabric.SwitchPort;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds a job's adapters in a sweep. The GUIDs in the job's own records decide, so a report stays
 * true after an adapter has moved. Descriptions serve only for a host whose records give none.
 */
final class Adapters {
  /** An adapter's port, and the switch port that it is cabled to. */
  record Plugged(String host, FabricPort adapter, SwitchPort switchPort) {}

  /** The ports that were found, and whether that is all of them. */
  record Found(List<Plugged> ports, boolean all) {}

  private record Cabled(FabricPort adapter, SwitchPort switchPort) {}

  private final Map<String, Cabled> byGuid = new HashMap<>();
  private final Map<String, List<Cabled>> byDescribedHost = new HashMap<>();

  Adapters(Sweep sweep) {
    for (SweptPort swept : sweep.ports().values()) {
      FabricPort adapter = swept.port();
      if (!adapter.onSwitch()) {
        sweep
            .peerOf(swept)
            .map(SweptPort::port)
            .filter(FabricPort::onSwitch)
            .ifPresent(peer -> add(new Cabled(adapter, SwitchPort.of(peer))));
      }
    }
  }

  /** {@code missingHosts} are those of the job that sent no record. */
  Found of(List<HostRun> runs, List<String> missingHosts) {
    List<Plugged> found = new ArrayList<>();
    boolean all = true;
    for (HostRun run : runs) {
      List<Cabled> cabled = new ArrayList<>();
      boolean anyGuid = false;
      int infiniband = 0;
      for (PortWindow window : run.ports()) {
        PortStatus port = window.status();
        anyGuid |= port.guid() != null;
        if (port.infiniband()) {
          infiniband++;
          Cabled known = byGuid.get(port.guid());
          if (known != null) {
            cabled.add(known);
          }
        }
      }
      if (!anyGuid) {
        cabled.addAll(described(run.host()));
      }
      all &= cabled.size() >= Math.max(1, infiniband);
      cabled.forEach(port -> found.add(new Plugged(run.host(), port.adapter(), port.switchPort())));
    }
    for (String host : missingHosts) {
      all &= !described(host).isEmpty();
      described(host)
          .forEach(port -> found.add(new Plugged(host, port.adapter(), port.switchPort())));
    }
    return new Found(found, all);
  }

  private List<Cabled> described(String host) {
    return byDescribedHost.getOrDefault(HostNames.shortName(host), List.of());
  }

  private void add(Cabled port) {
    if (port.adapter().portGuid() != null) {
      byGuid.put(port.adapter().portGuid(), port);
    }
    String firstWord = port.adapter().nodeName().strip().split(" ", 2)[0];
    byDescribedHost
        .computeIfAbsent(HostNames.shortName(firstWord), unused -> new ArrayList<>())
        .add(port);
  }
}
