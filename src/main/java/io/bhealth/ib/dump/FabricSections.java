package io.bhealth.ib.dump;

import io.bhealth.ib.LaneSpeeds;
import io.bhealth.ib.PortList;
import io.bhealth.model.Link;
import io.bhealth.model.LinkState;
import io.bhealth.model.dump.Device;
import io.bhealth.model.fabric.FabricEnd;
import io.bhealth.model.fabric.FabricPort;
import io.bhealth.model.fabric.FabricReading;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** {@code NODES}, {@code PORTS}, {@code LINKS} and {@code PM_INFO}, which together are a sweep. */
final class FabricSections {
  private static final long SWITCH = 2;

  private static final Map<Long, Integer> WIDTHS = Map.of(1L, 1, 2L, 4, 4L, 8, 8L, 12, 16L, 2);

  private static final Map<Long, LinkState> STATES =
      Map.of(1L, LinkState.DOWN, 2L, LinkState.INIT, 3L, LinkState.ARMED, 4L, LinkState.ACTIVE);

  /** A port can show a legacy bit beside its true speed, so the fastest that is set counts. */
  private static final List<Map.Entry<Long, String>> SPEEDS =
      List.of(
          Map.entry(0x1000000L, "XDR"),
          Map.entry(0x800L, "NDR"),
          Map.entry(0x400L, "HDR"),
          Map.entry(0x200L, "EDR"),
          Map.entry(0x20000L, "EDR20"),
          Map.entry(0x100L, "FDR"),
          Map.entry(0x10000L, "FDR10"),
          Map.entry(4L, "QDR"),
          Map.entry(2L, "DDR"),
          Map.entry(1L, "SDR"));

  private static final long KNOWN_SPEEDS = SPEEDS.stream().mapToLong(Map.Entry::getKey).sum();

  private record Port(@Nullable String guid, int lid, Link link) {}

  private final Map<String, String> names;
  private final Map<String, Device> devices = new HashMap<>();
  private final Map<FabricEnd, Port> ports = new TreeMap<>();
  private final Map<FabricEnd, FabricEnd> peers = new HashMap<>();
  private final Map<FabricEnd, Map<String, Long>> values = new HashMap<>();

  FabricSections(Map<String, String> names) {
    this.names = names;
  }

  Optional<Consumer<DumpRow>> taker(String section) {
    return Optional.ofNullable(
        Map.<String, Consumer<DumpRow>>of(
                "NODES", this::node,
                "PORTS", this::port,
                "LINKS", this::cable,
                "PM_INFO", this::counters)
            .get(section));
  }

  Map<String, Device> devices() {
    return devices;
  }

  /** Null if no port is listed. */
  @Nullable FabricReading reading() {
    List<FabricPort> seen = new ArrayList<>();
    ports.forEach((end, port) -> fabricPort(end, port).ifPresent(seen::add));
    List<String> problems = new ArrayList<>();
    note(
        problems,
        "no answer from the node behind ",
        seen,
        port -> port.peer() == null && port.link().state().isUp());
    note(problems, "no link state from ", seen, port -> port.link().state() == LinkState.UNKNOWN);
    note(
        problems,
        "no counters from ",
        seen,
        port -> port.link().state().isUp() && !values.containsKey(port.end()));
    return seen.isEmpty() ? null : new FabricReading(Instant.EPOCH, seen, values, problems);
  }

  private static void note(
      List<String> problems, String what, List<FabricPort> seen, Predicate<FabricPort> test) {
    List<FabricPort> found = seen.stream().filter(test).toList();
    if (!found.isEmpty()) {
      problems.add(what + PortList.of(found));
    }
  }

  /** As a sweep lists them: every outer port of a switch, and the cabled ports of adapters. */
  private Optional<FabricPort> fabricPort(FabricEnd end, Port port) {
    Device device = devices.get(end.node());
    FabricEnd peer = peers.get(end);
    if (device == null || end.port() == 0 || (peer == null && !device.isSwitch())) {
      return Optional.empty();
    }
    Port addressed =
        device.isSwitch() ? ports.getOrDefault(new FabricEnd(end.node(), 0), port) : port;
    boolean answered = peer != null && devices.containsKey(peer.node()) && ports.containsKey(peer);
    return Optional.of(
        new FabricPort(
            end,
            "",
            device.isSwitch(),
            device.name(),
            device.isSwitch() ? null : port.guid(),
            addressed.lid(),
            port.link(),
            answered && port.link().state() != LinkState.DOWN ? peer : null));
  }

  private void node(DumpRow row) {
    String guid = row.guid("NodeGUID");
    String description = row.text("NodeDesc");
    String name =
        description.isEmpty()
            ? guid
            : description.substring(0, Math.min(description.length(), 256));
    devices.put(
        guid,
        new Device(
            names.getOrDefault(guid, name),
            row.required("NodeType") == SWITCH,
            row.number("DeviceID")));
    row.limit(devices);
  }

  private void port(DumpRow row) {
    Long lid = row.number("LID");
    String guid = row.number("PortGUID") == null ? null : row.guid("PortGUID");
    ports.put(shared(row.end()), new Port(guid, lid == null ? 0 : lid.intValue(), link(row)));
    row.limit(ports);
  }

  private static Link link(DumpRow row) {
    LinkState state = STATES.getOrDefault(orZero(row.number("PortState")), LinkState.UNKNOWN);
    Integer width = WIDTHS.get(orZero(row.number("LinkWidthActv")));
    if (state == LinkState.DOWN || state == LinkState.UNKNOWN || width == null) {
      return new Link(state, null, null);
    }
    long bits = orZero(row.number("LinkSpeedActv"));
    // Beside a bit of a future speed, the legacy one would read as a slow link.
    String speed =
        SPEEDS.stream()
            .filter(known -> (bits & known.getKey()) != 0 && (bits & ~KNOWN_SPEEDS) == 0)
            .map(Map.Entry::getValue)
            .findFirst()
            .orElse("");
    return LaneSpeeds.link(state, width, speed);
  }

  private static long orZero(@Nullable Long value) {
    return value == null ? 0 : value;
  }

  private void cable(DumpRow row) {
    FabricEnd one = shared(row.end("NodeGuid1", "PortNum1"));
    FabricEnd other = shared(row.end("NodeGuid2", "PortNum2"));
    peers.put(one, other);
    peers.put(other, one);
    row.limit(peers);
  }

  private void counters(DumpRow row) {
    Map<String, Long> read = PmColumns.read(row);
    if (!read.isEmpty()) {
      values.put(shared(row.end()), Map.copyOf(read));
      row.limit(values);
    }
  }

  private static FabricEnd shared(FabricEnd end) {
    return new FabricEnd(end.node().intern(), end.port());
  }
}
