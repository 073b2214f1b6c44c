package io.bhealth.ib;

import io.bhealth.exec.Runner;
import io.bhealth.model.ResetScope;
import io.bhealth.model.fabric.SweepConfig;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The site's subnets, and the way to reach them. */
public final class Fabric {
  private final SweepConfig config;
  private final List<Diags> subnets;

  public Fabric(SweepConfig config, Path binDir, boolean sudo, Runner runner) {
    this.config = config;
    this.subnets =
        config.subnets().isEmpty()
            ? List.of(new Diags(binDir, sudo, null, config.timeout(), runner))
            : config.subnets().stream()
                .map(port -> new Diags(binDir, sudo, port, config.timeout(), runner))
                .toList();
  }

  /** Reads every subnet, or throws if none can be read. */
  public FabricVisit visit(Clock clock) throws IOException {
    Map<String, String> names = NodeNameMap.read(config.nodeNameMap());
    FabricVisit visit = new FabricVisit(clock);
    try {
      visit.read(subnets, names, config.routes());
      return visit;
    } catch (RuntimeException e) {
      visit.close();
      throw e;
    }
  }

  /** The commands that sweeps run, as they are given to sudo. */
  public List<List<String>> commandLines() {
    List<List<String>> lines = new ArrayList<>();
    for (Diags diags : subnets) {
      lines.add(diags.commandLine(Ibnetdiscover.TOOL, List.of()));
      lines.add(diags.commandLine(Iblinkinfo.TOOL, Iblinkinfo.arguments()));
      for (Ibqueryerrors.Mode mode : Ibqueryerrors.Mode.values()) {
        lines.add(diags.commandLine(Ibqueryerrors.TOOL, mode.arguments()));
      }
      if (config.routes()) {
        lines.add(diags.commandLine(DumpFts.TOOL, DumpFts.arguments()));
      }
      if (config.clearNearLimit()) {
        for (ResetScope scope : ResetScope.values()) {
          lines.add(diags.commandLine(Subnet.PERFQUERY, Subnet.clearing(1, 1, scope)));
        }
      }
    }
    return lines;
  }
}
