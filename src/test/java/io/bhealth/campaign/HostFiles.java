package io.bhealth.campaign;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bhealth.sim.Counters;
import io.bhealth.sim.SimKernelLog;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** Shows a node in a stand-in {@code sys} and {@code proc}, writing only what has changed. */
final class HostFiles {
  /** Those that something in the campaign moves. */
  static final List<String> COUNTERS =
      List.of(
          Counters.SYMBOL,
          Counters.RECEIVE,
          Counters.RECOVERY,
          Counters.DOWNED,
          Counters.UPSTREAM,
          Counters.DISCARDS,
          Counters.WAIT);

  private static final List<String> HW_COUNTERS =
      List.of("packet_seq_err", "local_ack_timeout_err", "req_transport_retries_exceeded");

  private final Node node;
  private final Path directory;
  private final Map<String, Object> shown = new HashMap<>();
  private final SimKernelLog kernelLog;
  private List<String> adapters = List.of();
  private int boots = -1;
  private Instant booted = Product.START.minus(Duration.ofDays(3));

  HostFiles(Node node, Path directory) {
    this.node = node;
    this.directory = directory;
    this.kernelLog = new SimKernelLog(directory.resolve("kmsg"));
  }

  void show(Instant now) throws IOException {
    if (boots != node.boots) {
      boots = node.boots;
      booted = boots == 0 ? booted : Product.timeOf(node.offUntil - 1);
      put("proc/sys/kernel/hostname", node.kernelName);
      put(
          "proc/sys/kernel/random/boot_id",
          UUID.nameUUIDFromBytes((node.name + " " + boots).getBytes(UTF_8)));
      put("proc/stat", "btime " + booted.getEpochSecond());
      kernelLog.clear();
      kernelLog.append(SimKernelLog.KERNEL, Duration.ZERO, "Linux version 6.12.0");
    }
    for (Node.Logged record : node.logged) {
      kernelLog.lose(record.lost());
      kernelLog.append(
          record.priority(),
          Duration.between(booted, Product.timeOf(record.minute())),
          record.line());
    }
    node.logged.clear();
    put(
        "proc/uptime",
        BigDecimal.valueOf(Duration.between(booted, now).toMillis() / 10, 2) + " 0.00");
    List<Port> present = node.ports.stream().filter(port -> port.present).toList();
    List<String> identities = present.stream().map(port -> port.name + port.guid).toList();
    if (!identities.equals(adapters)) {
      adapters = identities;
      remove(directory.resolve("sys"));
      shown.keySet().removeIf(file -> file.startsWith("sys/"));
      Files.createDirectories(directory.resolve("sys/class/infiniband"));
      for (Port port : present) {
        plugIn(port);
      }
    }
    for (Port port : present) {
      showLink(port);
      showCounters(port);
    }
  }

  void showCounters(Port port) throws IOException {
    String folder = folderOf(port);
    boolean noAgent = port.kind == Port.Kind.IWARP;
    port.countNoise();
    for (String counter : COUNTERS) {
      put(folder + "counters/" + counter, noAgent ? "N/A (no PMA)" : port.host.get(counter));
    }
    for (String counter : List.of("port_xmit_data", "port_rcv_data")) {
      put(folder + "counters/" + counter, noAgent ? "N/A (no PMA)" : port.words);
    }
    for (String counter : noAgent ? List.of("ip4InOctets", "ip4OutOctets") : HW_COUNTERS) {
      put(folder + "hw_counters/" + counter, port.host.get(counter));
    }
  }

  static void remove(Path tree) throws IOException {
    if (Files.exists(tree)) {
      try (Stream<Path> files = Files.walk(tree)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    }
  }

  private void plugIn(Port port) throws IOException {
    String device = "sys/devices/" + port.address;
    String adapter = "sys/class/infiniband/" + port.name;
    boolean virtual = port.kind == Port.Kind.VIRTUAL;
    String guid = port.guid.substring(2).replaceAll("....", ":$0");
    put(device + "/current_link_width", virtual ? 0 : 16);
    put(device + "/current_link_speed", virtual ? "Unknown" : "32.0 GT/s PCIe");
    put(device + "/vpd", "");
    if (port.kind == Port.Kind.ROCE) {
      put(device + "/net/eth0/dev_port", 0);
    }
    put(adapter + "/node_guid", guid.substring(1));
    put(folderOf(port) + "gids/0", "fe80:0000:0000:0000" + guid);
    put(folderOf(port) + "link_layer", port.kind.isEthernet() ? "Ethernet" : "InfiniBand");
    Files.createSymbolicLink(directory.resolve(adapter + "/device"), directory.resolve(device));
    if (virtual) {
      Files.createSymbolicLink(
          directory.resolve(device + "/physfn"), Path.of("..", node.ports.get(0).address));
    }
  }

  private void showLink(Port port) throws IOException {
    String folder = folderOf(port);
    Port.State state = port.state();
    put(
        folder + "state",
        state == Port.State.ACTIVE
            ? "4: ACTIVE"
            : state == Port.State.INIT ? "2: INIT" : "1: DOWN");
    put(folder + "phys_state", port.isTrained() ? "5: LinkUp" : "2: Polling");
    put(
        folder + "lid",
        port.kind.isEthernet()
            ? "0x0"
            : state == Port.State.ACTIVE ? "0x" + Integer.toHexString(port.lid) : "0xffff");
    put(folder + "rate", rate(port));
  }

  private String rate(Port port) {
    if (!port.isTrained()) {
      return "10 Gb/sec (4X SDR)";
    }
    int gbps = port.wildRateAt == node.cell.minute ? 99999 : port.gbps();
    return gbps
        + " Gb/sec ("
        + (port.relabelled ? "2X HDR" : port.lanes + "X " + port.speed())
        + ")";
  }

  private static String folderOf(Port port) {
    return "sys/class/infiniband/" + port.name + "/ports/1/";
  }

  private void put(String name, Object value) throws IOException {
    Object before = shown.put(name, value);
    if (!value.equals(before)) {
      Path file = directory.resolve(name);
      if (before == null) {
        Files.createDirectories(file.getParent());
      }
      try (OutputStream out = new FileOutputStream(file.toFile())) {
        out.write((value + "\n").getBytes(UTF_8));
      }
    }
  }
}
