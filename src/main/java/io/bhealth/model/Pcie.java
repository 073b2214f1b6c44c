package io.bhealth.model;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An adapter's PCIe link: its lanes, and each lane's gigatransfers a second. */
public record Pcie(int width, double speedGts) {
  private static final Set<Integer> WIDTHS = Set.of(1, 2, 4, 8, 16);
  private static final Set<Double> SPEEDS = Set.of(2.5, 5.0, 8.0, 16.0, 32.0, 64.0, 128.0);

  /** Null for what no slot runs at: a virtual function's width 0, or a lost card's all ones. */
  @Internal
  public static @Nullable Pcie believable(@Nullable Pcie pcie) {
    return pcie != null && WIDTHS.contains(pcie.width) && SPEEDS.contains(pcie.speedGts)
        ? pcie
        : null;
  }

  public boolean isBelow(Pcie other) {
    return width < other.width || speedGts < other.speedGts;
  }
}
