package io.bhealth.model.fabric;

/** A switch's port, by the name that people know the switch under. */
public record SwitchPort(String guid, String name, int number) {
  public static SwitchPort of(FabricPort port) {
    return new SwitchPort(port.end().node(), port.nodeName(), port.end().port());
  }

  public FabricEnd end() {
    return new FabricEnd(guid, number);
  }

  @Override
  public String toString() {
    return name + " port " + number;
  }
}
