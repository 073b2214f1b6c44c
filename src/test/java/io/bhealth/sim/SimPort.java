package io.bhealth.sim;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * One adapter with one port, as a ConnectX-7 shows in sysfs. The files are the only state, so a
 * reset by the {@code perfquery} stand-in is seen here. They count as {@link Counters} do.
 */
public final class SimPort {
  private static final Map<Integer, String> LANE_SPEEDS =
      Map.of(10, "QDR", 14, "FDR", 25, "EDR", 50, "HDR", 100, "NDR", 200, "XDR");
  private static final int PACKET_BYTES = 4096;

  private Path pci;
  private Path classEntry;
  private Path adapter;
  private Path port;
  private final int lid;
  private final SimCable cable;
  private int rateGbps;

  SimPort(Path sys, int index, int lid) {
    String device = "mlx5_" + index;
    String address = "0000:%02x:00.0".formatted(0x18 + 0x10 * index);
    this.lid = lid;
    this.cable = new SimCable("SN%06d".formatted(lid));
    this.classEntry = sys.resolve("class/infiniband/" + device);
    this.pci = sys.resolve("devices/pci0000:00/" + address);
    this.adapter = pci.resolve("infiniband/" + device);
    this.port = adapter.resolve("ports/1");

    String guid = "a088:c203:0000:%04x".formatted(lid);
    SimFiles.write(adapter.resolve("hca_type"), "MT4129");
    SimFiles.write(adapter.resolve("fw_ver"), "28.41.1000");
    SimFiles.write(adapter.resolve("node_guid"), guid);
    SimFiles.link(adapter.resolve("device"), Path.of("../../../" + address));
    SimFiles.write(pci.resolve("uevent"), "DRIVER=mlx5_core\nPCI_SLOT_NAME=" + address);
    SimFiles.write(pci.resolve("max_link_width"), 16);
    SimFiles.write(pci.resolve("max_link_speed"), "32.0 GT/s PCIe");
    SimFiles.write(port.resolve("link_layer"), "InfiniBand");
    SimFiles.write(port.resolve("gids/0"), "fe80:0000:0000:0000:" + guid);
    SimFiles.write(port.resolve("hw_counters/lifespan"), 12);
    pcie(16, 32);
    link(400, 4);
    powerOn();
    plugIn();
  }

  /** The port's directory, for a test that wants to damage a file. */
  public Path directory() {
    return port;
  }

  /** Brings the link up at a rate in Gb/s over so many lanes. */
  public SimPort link(int gbps, int lanes) {
    rateGbps = gbps;
    String speed = laneSpeed(gbps, lanes);
    return show("4: ACTIVE", "5: LinkUp", "%d Gb/sec (%dX %s)".formatted(gbps, lanes, speed), lid);
  }

  /** A port with no link, which still shows a rate. It leaves {@code link_downed} to the caller. */
  public SimPort down() {
    rateGbps = 0;
    return show("1: DOWN", "2: Polling", "10 Gb/sec (4X SDR)", 0xffff);
  }

  /** A link that has trained, and that no subnet manager has brought up. */
  public SimPort awaitManager() {
    SimFiles.write(port.resolve("state"), "2: INIT");
    return this;
  }

  public SimPort pcie(int lanes, int gigatransfers) {
    SimFiles.write(pci.resolve("current_link_width"), lanes);
    SimFiles.write(pci.resolve("current_link_speed"), gigatransfers + ".0 GT/s PCIe");
    return this;
  }

  /** The adapter falls off the bus. */
  public void remove() {
    SimFiles.delete(classEntry);
  }

  public void plugIn() {
    SimFiles.link(classEntry, classEntry.getParent().relativize(adapter));
  }

  /** The adapter takes another name, which must be free. */
  public SimPort rename(String device) {
    remove();
    SimFiles.move(adapter, adapter.resolveSibling(device));
    classEntry = classEntry.resolveSibling(device);
    adapter = adapter.resolveSibling(device);
    port = adapter.resolve("ports/1");
    plugIn();
    return this;
  }

  /** The bus is renumbered, or the card is put in another slot. */
  public SimPort moveTo(String address) {
    remove();
    SimFiles.move(pci, pci.resolveSibling(address));
    pci = pci.resolveSibling(address);
    adapter = pci.resolve("infiniband").resolve(classEntry.getFileName());
    port = adapter.resolve("ports/1");
    SimFiles.delete(adapter.resolve("device"));
    SimFiles.link(adapter.resolve("device"), Path.of("../../../" + address));
    plugIn();
    return this;
  }

  /** Writes one of the port's files, such as {@code rate}. */
  public SimPort write(String file, String text) {
    SimFiles.write(port.resolve(file), text);
    return this;
  }

  public SimPort ethernet() {
    return write("link_layer", "Ethernet").write("lid", "0x0");
  }

  /** An Ethernet function whose driver has no InfiniBand counters to show. */
  public SimPort iwarp() {
    Counters.names()
        .filter(counter -> !Counters.wraps(counter))
        .forEach(counter -> SimFiles.write(file(counter), "N/A (no PMA)"));
    return ethernet().link(10, 1);
  }

  public SimPort virtualFunctionOf(SimPort physical) {
    SimFiles.link(pci.resolve("physfn"), physical.pci);
    return this;
  }

  public long read(String counter) {
    return Long.parseUnsignedLong(SimFiles.read(file(counter)).strip());
  }

  public SimPort raise(String counter, long amount) {
    return set(counter, Counters.shown(counter, read(counter) + amount));
  }

  public SimPort set(String counter, long value) {
    SimFiles.write(file(counter), Long.toUnsignedString(value));
    return this;
  }

  /** Adds the traffic of so long at a share of the link's rate, in both directions. */
  public void carry(Duration length, double load) {
    if (SimFiles.read(file("port_xmit_data")).startsWith("N/A")) {
      return;
    }
    long bytes = Math.round(rateGbps * 1e9 / 8 * load * length.toMillis() / 1000);
    for (String direction : List.of("xmit", "rcv")) {
      raise("port_" + direction + "_data", bytes / 4);
      raise("port_" + direction + "_packets", bytes / PACKET_BYTES);
      raise("unicast_" + direction + "_packets", bytes / PACKET_BYTES);
    }
  }

  /** Someone else clears the error and wait counters. */
  public void foreignReset() {
    Counters.names().filter(Counters::isCleared).forEach(counter -> set(counter, 0));
  }

  public SimCable cable() {
    return cable;
  }

  public String pciAddress() {
    return pci.getFileName().toString();
  }

  /** An Ethernet port that has carried RDMA, with an interface named after its LID. */
  public SimPort roce() {
    SimFiles.write(pci.resolve("net/eth" + lid + "/dev_port"), 0);
    String carrier = "net/eth" + lid + "/carrier_down_count";
    SimFiles.write(pci.resolve(carrier), 1);
    cable.onLinkDown =
        times ->
            SimFiles.write(
                pci.resolve(carrier),
                Long.parseLong(SimFiles.read(pci.resolve(carrier)).strip()) + times);
    return ethernet().write("gid_attrs/ndevs/0", "eth" + lid).raise("port_xmit_data", 1);
  }

  void pass(Duration length) {
    cable.pass(length, rateGbps);
  }

  void showCable(Path host) {
    SimFiles.write(
        host.resolve("mlxlink").resolve(classEntry.getFileName()), cable.mlxlink(rateGbps > 0));
    SimFiles.write(host.resolve("ethtool/eth" + lid), cable.ethtool());
  }

  void powerOn() {
    cable.clear();
    Counters.names().forEach(counter -> set(counter, 0));
  }

  private SimPort show(String state, String physicalState, String rate, int shownLid) {
    SimFiles.write(port.resolve("rate"), rate);
    SimFiles.write(port.resolve("lid"), "0x" + Integer.toHexString(shownLid));
    SimFiles.write(port.resolve("phys_state"), physicalState);
    SimFiles.write(port.resolve("state"), state);
    return this;
  }

  private Path file(String counter) {
    return port.resolve(Counters.wraps(counter) ? "hw_counters" : "counters").resolve(counter);
  }

  static String laneSpeed(int gbps, int lanes) {
    return requireNonNull(LANE_SPEEDS.get(gbps / lanes), "no such lane speed");
  }
}
