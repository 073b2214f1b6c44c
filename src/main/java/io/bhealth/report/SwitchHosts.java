package io.bhealth.report;

import io.bhealth.judge.AdapterOwners;
import io.bhealth.model.Internal;
import io.bhealth.model.LinkPolicy;
import io.bhealth.model.NaturalOrder;
import io.bhealth.model.fabric.CableStep;
import io.bhealth.model.fabric.FabricEnd;
import io.bhealth.model.fabric.Sweep;
import io.bhealth.store.SweepRow;
import io.bhealth.store.Tables;
import io.bhealth.window.CableSteps;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Finds the hosts that are plugged into a switch. */
@Internal
public final class SwitchHosts {
  /** A switch that is already off, or has lost links, shows whole only in earlier sweeps. */
  private static final int SWEEPS = 12;

  private SwitchHosts() {}

  /**
   * By the last few sweeps, in which the latest word on each port holds. Empty if none of them has
   * such a switch.
   *
   * @param place a switch's name or GUID, which {@code /7} narrows to one port
   */
  public static Optional<List<String>> of(Tables tables, String place, LinkPolicy links) {
    Set<FabricEnd> ports = new HashSet<>();
    Map<FabricEnd, String> hosts = new HashMap<>();
    AdapterOwners owners = tables.cables().owners(links);
    for (SweepRow row :
        tables.sweeps().latest(SWEEPS).stream()
            .sorted(Comparator.comparing(SweepRow::id).reversed())
            .toList()) {
      Sweep sweep = tables.sweeps().topology(row);
      ports.addAll(SwitchJobs.ports(sweep, place));
      for (CableStep step :
          ports.isEmpty() ? List.<CableStep>of() : CableSteps.between(null, sweep, owners::of)) {
        FabricEnd end = step.cable().switchPort().end();
        if (step.host() != null && ports.contains(end)) {
          hosts.putIfAbsent(end, step.host().host());
        }
      }
    }
    return ports.isEmpty()
        ? Optional.empty()
        : Optional.of(hosts.values().stream().distinct().sorted(NaturalOrder::compare).toList());
  }
}
