package io.bhealth.ib;

import io.bhealth.model.PortName;
import io.bhealth.model.PortStatus;
import io.bhealth.window.Reading;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One adapter's files, as far as they have been read. Every access to the file system goes through
 * the queue, so the caller's thread never waits on the adapter.
 */
final class AdapterFiles {
  private static final int MAX_TEXT = 256;
  private static final int MAX_VPD = 32 << 10;
  private static final String SWITCH_MANAGEMENT_MARK = "SMDL=SW_MNG";
  private static final List<String> PORT_ATTRIBUTES =
      List.of("state", "rate", "link_layer", "lid", "gids/0");
  private static final List<String> DEVICE_ATTRIBUTES =
      List.of("node_guid", "device/current_link_width", "device/current_link_speed");

  private final String name;
  private final Path directory;
  private final Map<Path, String> texts = new ConcurrentHashMap<>();
  private final Map<Integer, Map<String, Path>> counterFiles = new ConcurrentHashMap<>();
  private volatile @Nullable List<Integer> ports;
  private volatile @Nullable String pciAddress;
  private volatile @Nullable Boolean switchManagement;

  AdapterFiles(Path directory, String name) {
    this.name = name;
    this.directory = directory;
  }

  /** Queues what can be read without asking the adapter about its ports. */
  void identify(ReadQueue queue, @Nullable Boolean knownSwitchManagement) {
    queue.add(directory.resolve("ports"), this::listPorts);
    queue.add(directory.resolve("device"), this::findPciAddress);
    switchManagement = knownSwitchManagement;
    if (knownSwitchManagement == null) {
      Path vpd = directory.resolve("device/vpd");
      queue.add(vpd, () -> readVpd(vpd));
    }
  }

  /** Queues the ports' states first: they matter most if the time runs out. */
  void readPorts(ReadQueue queue, CounterSet wanted, Predicate<PortName> included) {
    List<Integer> numbers = Objects.requireNonNullElse(ports, List.<Integer>of());
    for (int number : numbers) {
      if (included.test(new PortName(name, number))) {
        Path port = portDirectory(number);
        PORT_ATTRIBUTES.forEach(attribute -> read(queue, port.resolve(attribute)));
        queue.add(port, () -> readCounters(queue, number, wanted, numbers.size() == 1));
      }
    }
    DEVICE_ATTRIBUTES.forEach(attribute -> read(queue, directory.resolve(attribute)));
  }

  String name() {
    return name;
  }

  /** Null if the device did not say. */
  @Nullable List<Integer> ports() {
    return ports;
  }

  @Nullable Boolean switchManagement() {
    return switchManagement;
  }

  /** The PCI address without its function. */
  @Nullable String slot() {
    String address = pciAddress;
    return address == null ? null : address.substring(0, address.lastIndexOf('.'));
  }

  @Nullable Integer lid(int number) {
    return SysfsText.lid(text(portDirectory(number), "lid"));
  }

  Reading reading(int number) {
    Path port = portDirectory(number);
    Map<String, Long> values = new TreeMap<>();
    Set<String> unreadable = new TreeSet<>();
    for (Map.Entry<String, Path> file : counterFiles.getOrDefault(number, Map.of()).entrySet()) {
      Long value = SysfsText.counter(texts.getOrDefault(file.getValue(), ""));
      if (value == null) {
        unreadable.add(file.getKey());
      } else {
        values.put(file.getKey(), value);
      }
    }
    String guid = SysfsText.guid(text(port, "gids/0"));
    PortStatus status =
        new PortStatus(
            new PortName(name, number),
            guid != null ? guid : SysfsText.guid(text(directory, "node_guid")),
            pciAddress,
            text(port, "link_layer").equals("InfiniBand"),
            SysfsText.link(text(port, "state"), text(port, "rate")),
            SysfsText.pcie(
                text(directory, "device/current_link_width"),
                text(directory, "device/current_link_speed")),
            null,
            null);
    return new Reading(status, values, unreadable);
  }

  private void listPorts() {
    String[] entries = directory.resolve("ports").toFile().list();
    if (entries != null) {
      List<Integer> numbers = new ArrayList<>();
      for (String entry : entries) {
        PortName.parse(name + "/" + entry).ifPresent(port -> numbers.add(port.number()));
      }
      Collections.sort(numbers);
      ports = numbers;
    }
  }

  private void findPciAddress() {
    try {
      pciAddress =
          SysfsText.pciAddress(
              String.valueOf(directory.resolve("device").toRealPath().getFileName()));
    } catch (IOException virtualDevice) {
      pciAddress = null;
    }
  }

  private void readVpd(Path file) {
    String vpd = content(file, MAX_VPD);
    switchManagement = vpd == null ? null : vpd.contains(SWITCH_MANAGEMENT_MARK);
  }

  private void readCounters(ReadQueue queue, int number, CounterSet wanted, boolean onlyPort) {
    Path port = portDirectory(number);
    Map<String, Path> files = new TreeMap<>();
    // Later directories win: a port's own files, and the 64-bit ones of older drivers.
    if (onlyPort) {
      find(directory.resolve("hw_counters"), "", wanted.hwCounters(), files);
    }
    find(port.resolve("hw_counters"), "", wanted.hwCounters(), files);
    find(port.resolve("counters"), "", wanted.counters(), files);
    find(port.resolve("counters_ext"), "", wanted.counters(), files);
    find(port.resolve("counters_ext"), "_64", wanted.counters(), files);
    counterFiles.put(number, files);
    for (Path file : files.values()) {
      read(queue, file);
    }
  }

  private static void find(
      Path folder, String suffix, Set<String> wanted, Map<String, Path> files) {
    for (String file : Objects.requireNonNullElse(folder.toFile().list(), new String[0])) {
      String counter =
          file.endsWith(suffix) ? file.substring(0, file.length() - suffix.length()) : "";
      if (wanted.contains(counter)) {
        files.put(counter, folder.resolve(file));
      }
    }
  }

  private void read(ReadQueue queue, Path file) {
    queue.add(
        file,
        () -> texts.put(file, Objects.requireNonNullElse(content(file, MAX_TEXT), "").strip()));
  }

  private static @Nullable String content(Path file, int limit) {
    try (InputStream in = new FileInputStream(file.toFile())) {
      byte[] bytes = new byte[limit];
      return new String(bytes, 0, in.readNBytes(bytes, 0, limit), StandardCharsets.ISO_8859_1);
    } catch (IOException unreadable) {
      return null;
    }
  }

  private String text(Path folder, String file) {
    return texts.getOrDefault(folder.resolve(file), "");
  }

  private Path portDirectory(int number) {
    return directory.resolve("ports/" + number);
  }
}
