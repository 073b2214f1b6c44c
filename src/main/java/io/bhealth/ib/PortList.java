package io.bhealth.ib;

import io.bhealth.model.Words;
import io.bhealth.model.fabric.FabricPort;
import java.util.List;
import java.util.stream.Collectors;

/** Some ports, for a message. */
public final class PortList {
  private static final int MOST_NAMED = 3;

  private PortList() {}

  /** {@code leaf01 port 1, leaf01 port 2, leaf01 port 3 and 5 more ports}. */
  public static String of(List<FabricPort> ports) {
    String named =
        ports.stream()
            .limit(MOST_NAMED)
            .map(port -> port.nodeName() + " port " + port.end().port())
            .collect(Collectors.joining(", "));
    int others = ports.size() - MOST_NAMED;
    return others > 0 ? named + " and " + Words.count(others, "more port") : named;
  }
}
