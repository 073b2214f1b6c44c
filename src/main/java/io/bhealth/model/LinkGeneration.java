package io.bhealth.model;

import org.jspecify.annotations.Nullable;

/** InfiniBand's generations, with a lane's rate in the round figures that sysfs uses. */
@Internal
public enum LinkGeneration {
  SDR(2.5),
  DDR(5),
  QDR(10),
  FDR10(10),
  FDR(14),
  EDR(25),
  HDR(50),
  NDR(100),
  XDR(200);

  private final double laneGbps;

  LinkGeneration(double laneGbps) {
    this.laneGbps = laneGbps;
  }

  public double gbps(int lanes) {
    return laneGbps * lanes;
  }

  /** By its name in capitals. */
  public static @Nullable LinkGeneration named(String name) {
    for (LinkGeneration generation : values()) {
      if (generation.name().equals(name)) {
        return generation;
      }
    }
    return null;
  }
}
