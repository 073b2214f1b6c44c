package io.bhealth.ib;

import io.bhealth.model.Link;
import io.bhealth.model.LinkGeneration;
import io.bhealth.model.LinkState;
import java.util.Map;

/** A link's rate in the round figures that sysfs uses: four HDR lanes of 53.125 Gbps are 200. */
public final class LaneSpeeds {
  private static final Map<String, LinkGeneration> BY_SIGNALLING_RATE =
      Map.of(
          "2.5", LinkGeneration.SDR,
          "5.0", LinkGeneration.DDR,
          "10.0", LinkGeneration.QDR,
          "14.0625", LinkGeneration.FDR,
          "25.78125", LinkGeneration.EDR,
          "53.125", LinkGeneration.HDR,
          "106.25", LinkGeneration.NDR,
          "212.5", LinkGeneration.XDR);

  private LaneSpeeds() {}

  /** The speed is a generation's name or a lane's signalling rate. A new one has no rate. */
  public static Link link(LinkState state, int width, String speed) {
    LinkGeneration generation = BY_SIGNALLING_RATE.getOrDefault(speed, LinkGeneration.named(speed));
    return new Link(state, generation == null ? null : generation.gbps(width), width);
  }
}
