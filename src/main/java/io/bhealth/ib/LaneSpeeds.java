package io.bhealth.ib;

import io.bhealth.model.Link;
import io.bhealth.model.LinkState;
import java.util.Map;

/** A link's rate in the round figures that sysfs uses: four HDR lanes of 53.125 Gbps are 200. */
public final class LaneSpeeds {
  private static final Map<String, Double> GBPS =
      Map.ofEntries(
          Map.entry("SDR", 2.5),
          Map.entry("2.5", 2.5),
          Map.entry("DDR", 5.0),
          Map.entry("5.0", 5.0),
          Map.entry("QDR", 10.0),
          Map.entry("FDR10", 10.0),
          Map.entry("10.0", 10.0),
          Map.entry("FDR", 14.0),
          Map.entry("14.0625", 14.0),
          Map.entry("EDR", 25.0),
          Map.entry("25.78125", 25.0),
          Map.entry("HDR", 50.0),
          Map.entry("53.125", 50.0),
          Map.entry("NDR", 100.0),
          Map.entry("106.25", 100.0),
          Map.entry("XDR", 200.0),
          Map.entry("212.5", 200.0));

  private LaneSpeeds() {}

  /** The speed is a generation's name or a lane's signalling rate. A new one has no rate. */
  public static Link link(LinkState state, int width, String speed) {
    Double lane = GBPS.get(speed);
    return new Link(state, lane == null ? null : lane * width, width);
  }
}
