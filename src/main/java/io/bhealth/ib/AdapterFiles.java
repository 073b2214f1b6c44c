package io.bhealth.ib;

import io.bhealth.model.Counter;
import io.bhealth.model.Link;
import io.bhealth.model.PortName;
import io.bhealth.model.PortStatus;
import io.bhealth.model.PortTraits;
import io.bhealth.window.Reading;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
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
 * the queue, so the caller's thread never waits on the adapter. Paths are plain strings, which a
 * JVM that has only just started handles several times faster.
 */
final class AdapterFiles {
  static final int MAX_TEXT = 256;
  private static final int MAX_VPD = 32 << 10;
  private static final String SWITCH_MANAGEMENT_MARK = "SMDL=SW_MNG";

  /**
   * The rate comes first: read just after a link has fallen, it would make an active port look
   * slow.
   */
  private static final List<String> PORT_ATTRIBUTES =
      List.of("rate", "state", "link_layer", "lid", "gids/0");

  private static final List<String> DEVICE_ATTRIBUTES =
      List.of("node_guid", "device/current_link_width", "device/current_link_speed");

  private final String name;
  private final String directory;
  private final Map<String, String> texts = new ConcurrentHashMap<>();
  private final Map<Integer, Map<String, String>> counterFiles = new ConcurrentHashMap<>();
  private volatile @Nullable List<Integer> ports;
  private volatile @Nullable String pciAddress;
  private volatile boolean virtual;
  private volatile @Nullable Boolean switchManagement;

  AdapterFiles(String directory, String name) {
    this.name = name;
    this.directory = directory;
  }

  /** Queues what can be read without asking the adapter about its ports. */
  void identify(ReadQueue queue, @Nullable Boolean knownSwitchManagement, boolean mayReadVpd) {
    queue.add(directory + "/ports", this::listPorts);
    queue.add(directory + "/device", this::findPciAddress);
    switchManagement = knownSwitchManagement;
    if (knownSwitchManagement == null && mayReadVpd) {
      String vpd = directory + "/device/vpd";
      queue.add(vpd, () -> readVpd(vpd));
    }
  }

  /** Queues the ports' states first: they matter most if the time runs out. */
  void readPorts(ReadQueue queue, CounterSet wanted, Predicate<PortName> included) {
    List<Integer> numbers = Objects.requireNonNullElse(ports, List.<Integer>of());
    boolean anyIncluded = false;
    for (int number : numbers) {
      if (included.test(new PortName(name, number))) {
        anyIncluded = true;
        String port = portDirectory(number);
        PORT_ATTRIBUTES.forEach(attribute -> read(queue, port + "/" + attribute));
        queue.add(port, () -> readCounters(queue, number, wanted, numbers.size() == 1));
      }
    }
    if (anyIncluded) {
      DEVICE_ATTRIBUTES.forEach(attribute -> read(queue, directory + "/" + attribute));
    }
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

  @Nullable String pciAddress() {
    return pciAddress;
  }

  /** Before the ports are read, they have only their names and their place. */
  List<PortStatus> listed() {
    List<PortStatus> listed = new ArrayList<>();
    for (int number : Objects.requireNonNullElse(ports, List.<Integer>of())) {
      listed.add(reading(number).status());
    }
    return listed;
  }

  /** The PCI address without its function. */
  @Nullable String slot() {
    String address = pciAddress;
    return address == null ? null : SysfsText.slot(address);
  }

  @Nullable Integer lid(int number) {
    return SysfsText.lid(text(portDirectory(number), "lid"));
  }

  Reading reading(int number) {
    String port = portDirectory(number);
    Map<String, Long> values = new LinkedHashMap<>();
    Set<String> unreadable = new TreeSet<>();
    for (Map.Entry<String, String> file : counterFiles.getOrDefault(number, Map.of()).entrySet()) {
      Long value = SysfsText.counter(texts.getOrDefault(file.getValue(), ""));
      if (value == null || isFailedRead(file.getKey(), value)) {
        unreadable.add(file.getKey());
      } else {
        values.put(file.getKey(), value);
      }
    }
    setAsideAllOnes(values, unreadable);
    String guid = SysfsText.guid(text(port, "gids/0"));
    String layer = text(port, "link_layer");
    boolean infiniband = layer.equals("InfiniBand");
    PortTraits.Rdma rdma =
        layer.isEmpty() || (infiniband && !virtual)
            ? PortTraits.Rdma.PRESUMED
            : PortTraits.Rdma.shownBy(values, unreadable);
    Link link = SysfsText.link(text(port, "state"), text(port, "rate"));
    PortStatus status =
        new PortStatus(
            new PortName(name, number),
            guid != null ? guid : SysfsText.guid(text(directory, "node_guid")),
            pciAddress,
            infiniband,
            infiniband ? link : new Link(link.state(), link.rateGbps(), link.width()),
            SysfsText.pcie(
                text(directory, "device/current_link_width"),
                text(directory, "device/current_link_speed")),
            null,
            null,
            new PortTraits(virtual, rdma, List.of()));
    return new Reading(status, values, unreadable);
  }

  /** A device that does not answer reads as all ones, in more bits than the counter has. */
  private static boolean isFailedRead(String name, long value) {
    return (value == -1 || value == 0xffff_ffffL)
        && Long.compareUnsigned(value, maximumOf(name)) > 0;
  }

  /** Or each counter does in its own width. No link has filled one of 64 bits as well as others. */
  private static void setAsideAllOnes(Map<String, Long> values, Set<String> unreadable) {
    if (values.containsValue(-1L)) {
      List<String> full =
          values.keySet().stream()
              .filter(name -> Objects.equals(values.get(name), maximumOf(name)))
              .toList();
      if (full.size() > 1) {
        unreadable.addAll(full);
        full.forEach(values::remove);
      }
    }
  }

  private static long maximumOf(String counter) {
    return Counter.named(counter).map(Counter::maximum).orElse(-1L);
  }

  private void listPorts() {
    String[] entries = new File(directory + "/ports").list();
    if (entries != null) {
      List<Integer> numbers = new ArrayList<>();
      for (String entry : entries) {
        PortName.parse(name + "/" + entry).ifPresent(port -> numbers.add(port.number()));
      }
      Collections.sort(numbers);
      ports = numbers;
    }
  }

  /** A soft device may link to the network card that it runs on, whose address is not its own. */
  private void findPciAddress() {
    virtual = PortTraits.isSoftDevice(name) || new File(directory + "/parent").exists();
    if (virtual) {
      return;
    }
    try {
      String device = String.valueOf(Path.of(directory, "device").toRealPath().getFileName());
      virtual =
          device.contains(".sf.")
              || Files.exists(Path.of(directory, "device", "physfn"), LinkOption.NOFOLLOW_LINKS);
      pciAddress = SysfsText.pciAddress(device);
    } catch (IOException noDevice) {
      pciAddress = null;
    }
  }

  private void readVpd(String file) {
    String vpd = content(file, MAX_VPD);
    switchManagement = vpd == null ? null : vpd.contains(SWITCH_MANAGEMENT_MARK);
  }

  private void readCounters(ReadQueue queue, int number, CounterSet wanted, boolean onlyPort) {
    String port = portDirectory(number);
    Map<String, String> files = new TreeMap<>();
    // Later directories win: a port's own files, and the 64-bit ones of older drivers.
    if (onlyPort) {
      find(directory + "/hw_counters", "", wanted.hwCounters(), files);
    }
    find(port + "/hw_counters", "", wanted.hwCounters(), files);
    find(port + "/counters", "", wanted.counters(), files);
    find(port + "/counters_ext", "", wanted.counters(), files);
    find(port + "/counters_ext", "_64", wanted.counters(), files);
    counterFiles.put(number, files);
    for (String file : files.values()) {
      read(queue, file);
    }
  }

  private static void find(
      String folder, String suffix, Set<String> wanted, Map<String, String> files) {
    for (String file : Objects.requireNonNullElse(new File(folder).list(), new String[0])) {
      String counter =
          file.endsWith(suffix) ? file.substring(0, file.length() - suffix.length()) : "";
      if (wanted.contains(counter)) {
        files.put(counter, folder + "/" + file);
      }
    }
  }

  private void read(ReadQueue queue, String file) {
    queue.read(file, text -> texts.put(file, text.strip()));
  }

  static @Nullable String content(String file, int limit) {
    try (InputStream in = new FileInputStream(file)) {
      byte[] bytes = new byte[limit];
      // Sysfs gives a whole attribute at once, and only binary files in pieces.
      int length = limit <= MAX_TEXT ? Math.max(0, in.read(bytes)) : in.readNBytes(bytes, 0, limit);
      return new String(bytes, 0, length, StandardCharsets.ISO_8859_1);
    } catch (IOException unreadable) {
      return null;
    }
  }

  private String text(String folder, String file) {
    return texts.getOrDefault(folder + "/" + file, "");
  }

  private String portDirectory(int number) {
    return directory + "/ports/" + number;
  }
}
