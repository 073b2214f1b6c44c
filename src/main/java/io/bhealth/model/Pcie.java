package io.bhealth.model;

/** An adapter's PCIe link: its lanes, and each lane's gigatransfers a second. */
public record Pcie(int width, double speedGts) {
  public boolean isBelow(Pcie other) {
    return width < other.width || speedGts < other.speedGts;
  }
}
