package io.bhealth.ib;

import io.bhealth.model.Internal;
import io.bhealth.model.Moment;
import io.bhealth.model.Observation;
import io.bhealth.model.PortName;
import io.bhealth.model.PortStatus;
import io.bhealth.window.Reading;
import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a {@link Source} reads through, and tells what it found. Reads finish on other threads. */
@Internal
public final class Probe {
  private static final int MAX_FILE = 4096;

  /**
   * An adapter, however many ports and PCI functions it has.
   *
   * @param port the first of them that is in use, which carries the adapter's signals
   * @param device that port's PCI function, in sysfs
   */
  public record Adapter(PortStatus port, String device) {}

  private final List<Adapter> ports;
  private final List<Adapter> adapters;
  private final Moment now;
  private final Set<String> inProgress;
  private final Map<String, ReadQueue> queues = new ConcurrentHashMap<>();
  private final Map<PortName, Map<String, Long>> counters = new TreeMap<>();
  private final List<Observation> observations = new ArrayList<>();

  Probe(List<Adapter> ports, List<Adapter> adapters, Moment now, Set<String> inProgress) {
    this.ports = ports;
    this.adapters = adapters;
    this.now = now;
    this.inProgress = inProgress;
  }

  public List<Adapter> adapters() {
    return adapters;
  }

  /** Every port in use, each as if it were an adapter. */
  public List<Adapter> ports() {
    return ports;
  }

  /** Does reads of its own, if they answer in time. */
  public void call(Adapter adapter, String subject, Runnable reads) {
    queue(adapter).add(subject, reads);
  }

  public Moment now() {
    return now;
  }

  /**
   * Hands over a small file's text, if it answers in time. Adapters are read side by side; null is
   * the host.
   */
  public void read(@Nullable Adapter adapter, String file, Consumer<String> text) {
    queue(adapter)
        .add(
            file,
            () ->
                Optional.ofNullable(AdapterFiles.content(file, MAX_FILE))
                    .map(String::strip)
                    .ifPresent(text));
  }

  /** Hands over each name in a directory, if it answers in time. */
  public void list(@Nullable Adapter adapter, String directory, Consumer<String> name) {
    queue(adapter)
        .add(
            directory,
            () ->
                Arrays.asList(Objects.requireNonNullElse(new File(directory).list(), new String[0]))
                    .forEach(name));
  }

  /** Reports a counter's present value, for the port's odometer. */
  public synchronized void count(PortName port, String counter, long value) {
    counters.computeIfAbsent(port, unused -> new TreeMap<>()).put(counter, value);
  }

  /** Reports a gauge or an event. */
  public synchronized void observe(Observation observation) {

    observations.add(observation);
  }

  List<ReadQueue> queues() {
    return List.copyOf(queues.values());
  }

  /** What has been reported so far, with the counters added to the ports' own. */
  synchronized Sources.Found found(List<Reading> ports) {
    List<Reading> readings = new ArrayList<>();
    for (Reading port : ports) {
      Map<String, Long> values = new LinkedHashMap<>(port.values());
      values.putAll(counters.getOrDefault(port.name(), Map.of()));
      readings.add(new Reading(port.status(), values, port.unreadable()));
    }
    List<Observation> inOrder = new ArrayList<>(observations);
    // Comparator's own lambdas cannot be archived, and cost a hook milliseconds each.
    inOrder.sort((one, other) -> one.key().compareTo(other.key()));
    inOrder.sort((one, other) -> one.at().uptime().compareTo(other.at().uptime()));
    return new Sources.Found(readings, inOrder);
  }

  private ReadQueue queue(@Nullable Adapter adapter) {
    return queues.computeIfAbsent(
        adapter == null ? "" : adapter.device(), unused -> new ReadQueue(inProgress));
  }
}
