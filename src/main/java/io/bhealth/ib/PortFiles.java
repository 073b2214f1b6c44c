package io.bhealth.ib;

import io.bhealth.model.Internal;
import io.bhealth.model.PortName;
import java.io.File;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The files of a port that Datadog's check reads, and that nothing else here needs as they are. */
@Internal
public final class PortFiles {
  /** What one port's files held. Whatever is missing, empty or not read in time is left out. */
  public static final class Found {
    private final Set<String> netdevs = new ConcurrentSkipListSet<>();
    private final Set<String> gidTypes = new ConcurrentSkipListSet<>();
    private final Map<String, Long> narrowCounters = new ConcurrentHashMap<>();
    private volatile @Nullable Double rateGbps;

    /** Those of all its GIDs. */
    public List<String> netdevs() {
      return List.copyOf(netdevs);
    }

    public List<String> gidTypes() {
      return List.copyOf(gidTypes);
    }

    /** The file in {@code counters/}, on a port where bhealth prefers {@code counters_ext/}. */
    public @Nullable Long narrowCounter(String name) {
      return narrowCounters.get(name);
    }

    /** As written, even where the link is down and the figure means nothing. */
    public @Nullable Double rateGbps() {
      return rateGbps;
    }
  }

  private static final Pattern RATE = Pattern.compile("(\\d{1,9}(?:\\.\\d+)?) Gb/sec");

  private final Path root;
  private final Set<String> counters;
  private final Set<String> inProgress = ConcurrentHashMap.newKeySet();

  /** Of {@code counters/} it reads only the files named. */
  public PortFiles(Path root, Set<String> counters) {
    this.root = root;
    this.counters = counters;
  }

  /** Has an entry for each port. */
  public Map<PortName, Found> read(List<PortName> ports, Duration time)
      throws InterruptedIOException {
    Map<PortName, Found> all = new HashMap<>();
    Map<String, ReadQueue> queues = new HashMap<>();
    for (PortName port : ports) {
      Found found = new Found();
      all.put(port, found);
      ReadQueue queue = queues.computeIfAbsent(port.device(), unused -> new ReadQueue(inProgress));
      String folder = root + "/" + port.device() + "/ports/" + port.number();
      queue.read(folder + "/rate", text -> found.rateGbps = rate(text));
      queue.add(folder + "/counters_ext", () -> readNarrowCounters(queue, folder, found));
      readEach(queue, folder + "/gid_attrs/ndevs", found.netdevs);
      readEach(queue, folder + "/gid_attrs/types", found.gidTypes);
    }
    ReadQueue.readAll(List.copyOf(queues.values()), time);
    return all;
  }

  private static @Nullable Double rate(String text) {
    Matcher rate = RATE.matcher(text);
    return rate.lookingAt() ? Double.valueOf(rate.group(1)) : null;
  }

  private void readNarrowCounters(ReadQueue queue, String folder, Found found) {
    if (new File(folder, "counters_ext").isDirectory()) {
      for (String name : counters) {
        queue.read(
            folder + "/counters/" + name,
            text ->
                Optional.ofNullable(SysfsText.counter(text.strip()))
                    .ifPresent(value -> found.narrowCounters.put(name, value)));
      }
    }
  }

  /** A GID table has a file for each slot, and those of empty slots cannot be read. */
  private static void readEach(ReadQueue queue, String folder, Set<String> texts) {
    queue.add(
        folder,
        () -> {
          for (String file : Objects.requireNonNullElse(new File(folder).list(), new String[0])) {
            queue.read(
                folder + "/" + file,
                text -> {
                  if (!text.isBlank()) {
                    texts.add(text.strip());
                  }
                });
          }
        });
  }
}
