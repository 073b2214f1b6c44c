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
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The files of a port that Datadog's check reads, and that nothing else here needs as they are. */
@Internal
public final class PortFiles {
  /** What one port's files held. Whatever is missing, empty or not read in time is left out. */
  public static final class Found {
    private final Map<String, Long> narrowCounters = new ConcurrentHashMap<>();
    private volatile Set<String> narrowFiles;
    private volatile @Nullable Double rateGbps;

    /** Until the port's directory is seen, any of the counters may come in two widths. */
    private Found(Set<String> counters) {
      this.narrowFiles = counters;
    }

    /**
     * The file in {@code counters/}, on a port where bhealth prefers {@code counters_ext/}. Null if
     * that file was not read: the wider value in its place would look like a burst.
     *
     * @param preferred what bhealth read, which holds where there is no such file
     */
    public @Nullable Long counter(String name, @Nullable Long preferred) {
      return narrowFiles.contains(name) ? narrowCounters.get(name) : preferred;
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
      Found found = new Found(counters);
      all.put(port, found);
      ReadQueue queue = queues.computeIfAbsent(port.device(), unused -> new ReadQueue(inProgress));
      String folder = root + "/" + port.device() + "/ports/" + port.number();
      queue.add(folder + "/counters_ext", () -> readNarrowCounters(queue, folder, found));
      queue.read(folder + "/rate", text -> found.rateGbps = rate(text));
    }
    ReadQueue.readAll(List.copyOf(queues.values()), time);
    return all;
  }

  private static @Nullable Double rate(String text) {
    Matcher rate = RATE.matcher(text);
    return rate.lookingAt() ? Double.valueOf(rate.group(1)) : null;
  }

  private void readNarrowCounters(ReadQueue queue, String folder, Found found) {
    Set<String> names =
        new File(folder, "counters_ext").isDirectory()
            ? counters.stream()
                .filter(name -> new File(folder, "counters/" + name).exists())
                .collect(Collectors.toSet())
            : Set.of();
    found.narrowFiles = names;
    for (String name : names) {
      queue.read(
          folder + "/counters/" + name,
          text ->
              Optional.ofNullable(SysfsText.counter(text.strip()))
                  .ifPresent(value -> found.narrowCounters.put(name, value)));
    }
  }
}
