package io.bhealth.ib;

import io.bhealth.model.Internal;
import io.bhealth.model.NaturalOrder;
import io.bhealth.model.PortName;
import io.bhealth.model.PortStatus;
import io.bhealth.window.Reading;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Reads {@code /sys/class/infiniband}. Adapters are read side by side within a deadline, and a file
 * that fails or hangs costs only itself. NVSwitch management functions are left unread: each read
 * of their counters logs a kernel error. Use one instance from one thread at a time.
 */
public final class Sysfs {
  private final Path root;
  private final CounterSet counters;
  private final Set<String> inProgress = ConcurrentHashMap.newKeySet();

  public Sysfs(Path root, CounterSet counters) {
    this.root = root;
    this.counters = counters;
  }

  /**
   * Looks at the ports. A host without the directory has none.
   *
   * @param excluded device names and port names to leave unread
   * @param switchManagement what an earlier survey of this boot found, to spare the slow VPD reads
   */
  public Survey survey(Set<String> excluded, Map<String, Boolean> switchManagement, Duration time)
      throws IOException {
    return survey(
        excluded,
        listed ->
            listed.stream()
                .map(PortStatus::name)
                .filter(
                    port -> excluded.contains(port.device()) || excluded.contains(port.toString()))
                .collect(Collectors.toSet()),
        switchManagement,
        time);
  }

  /** The same, where {@code meant} says which of the listed ports the excluded names stand for. */
  @Internal
  public Survey survey(
      Set<String> excluded,
      Function<List<PortStatus>, Set<PortName>> meant,
      Map<String, Boolean> switchManagement,
      Duration time)
      throws IOException {
    long start = System.nanoTime();
    List<AdapterFiles> adapters = new ArrayList<>();
    for (String name : deviceNames()) {
      adapters.add(new AdapterFiles(root + "/" + name, name));
    }
    readEach(
        adapters,
        (adapter, queue) ->
            adapter.identify(
                queue, switchManagement.get(adapter.name()), !excluded.contains(adapter.name())),
        time.dividedBy(2));
    adapters.removeIf(adapter -> adapter.ports() == null && excluded.contains(adapter.name()));
    Map<String, Boolean> marks = marks(adapters);
    adapters.removeIf(adapter -> marks.getOrDefault(adapter.name(), false));
    Set<PortName> skipped =
        excluded.isEmpty()
            ? Set.of()
            : meant.apply(adapters.stream().flatMap(adapter -> adapter.listed().stream()).toList());
    Predicate<PortName> included = port -> !skipped.contains(port);
    readEach(
        adapters,
        (adapter, queue) -> adapter.readPorts(queue, counters, included),
        time.minusNanos(System.nanoTime() - start));
    return collect(adapters, included, marks);
  }

  private Survey collect(
      List<AdapterFiles> adapters, Predicate<PortName> included, Map<String, Boolean> marks) {
    List<Reading> readings = new ArrayList<>();
    Set<String> unread = new TreeSet<>();
    Map<PortName, Integer> lids = new TreeMap<>();
    List<PortStatus> excluded = new ArrayList<>();
    Map<String, String> addresses = new HashMap<>();
    for (AdapterFiles adapter : adapters) {
      String address = adapter.pciAddress();
      if (address != null) {
        addresses.put(adapter.name(), address);
      }
      List<Integer> numbers = adapter.ports();
      if (numbers == null) {
        unread.add(adapter.name());
        continue;
      }
      for (int number : numbers) {
        PortName port = new PortName(adapter.name(), number);
        if (included.test(port)) {
          readings.add(adapter.reading(number));
          Integer lid = adapter.lid(number);
          if (lid != null) {
            lids.put(port, lid);
          }
        } else {
          excluded.add(adapter.reading(number).status());
        }
      }
    }
    return new Survey(
        readings, unread, lids, marks, List.copyOf(new TreeSet<>(inProgress)), excluded, addresses);
  }

  /** Not every management function carries the mark, but they share a PCI slot. */
  private static Map<String, Boolean> marks(List<AdapterFiles> adapters) {
    Set<String> slots = new HashSet<>();
    Map<String, Boolean> marks = new TreeMap<>();
    for (AdapterFiles adapter : adapters) {
      Boolean marked = adapter.switchManagement();
      String slot = adapter.slot();
      if (marked != null) {
        marks.put(adapter.name(), marked);
        if (marked && slot != null) {
          slots.add(slot);
        }
      }
    }
    for (AdapterFiles adapter : adapters) {
      if (slots.contains(adapter.slot())) {
        marks.put(adapter.name(), true);
      }
    }
    return marks;
  }

  private void readEach(
      List<AdapterFiles> adapters, BiConsumer<AdapterFiles, ReadQueue> plan, Duration time)
      throws InterruptedIOException {
    List<ReadQueue> queues = new ArrayList<>();
    for (AdapterFiles adapter : adapters) {
      ReadQueue queue = new ReadQueue(inProgress);
      plan.accept(adapter, queue);
      queues.add(queue);
    }
    ReadQueue.readAll(queues, time);
  }

  private List<String> deviceNames() throws IOException {
    String[] names = root.toFile().list();
    if (names == null && !Files.notExists(root)) {
      throw new IOException("cannot list " + root);
    }
    List<String> sorted = new ArrayList<>(names == null ? List.of() : Arrays.asList(names));
    sorted.sort(NaturalOrder::compare);
    return sorted;
  }
}
