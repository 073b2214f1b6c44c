package io.bhealth.ib;

import io.bhealth.model.Internal;
import io.bhealth.model.PortName;
import java.io.File;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * The interfaces and types of each port's GIDs. A table has hundreds of slots and seldom changes,
 * so it is remembered. Use one instance from one thread at a time.
 */
@Internal
public final class GidTables {
  /** What a whole table names, in order. */
  public record Table(List<String> netdevs, List<String> types) {
    static final Table NONE = new Table(List.of(), List.of());
  }

  private record Known(Table table, Instant triedAt, Duration goodFor) {
    boolean isDue(Instant now) {
      return Duration.between(triedAt, now).abs().compareTo(goodFor) >= 0;
    }
  }

  private static final Duration READ_AGAIN = Duration.ofMinutes(15);
  private static final Duration TRY_AGAIN = Duration.ofMinutes(1);

  private final Path root;
  private final InstantSource clock;
  private final Set<String> inProgress = ConcurrentHashMap.newKeySet();
  private final Map<PortName, Known> known = new HashMap<>();

  public GidTables(Path root, InstantSource clock) {
    this.root = root;
    this.clock = clock;
  }

  /**
   * Has an entry for each port. A table that is not read to its end in time stays as it was, or
   * empty: each different part of one would tag new series.
   */
  public Map<PortName, Table> read(List<PortName> ports, Duration time)
      throws InterruptedIOException {
    Instant now = clock.instant();
    known.keySet().retainAll(ports);
    Map<PortName, Table> tables = new HashMap<>();
    Map<PortName, Scan> scans = new HashMap<>();
    Map<String, ReadQueue> queues = new HashMap<>();
    for (PortName port : ports) {
      Known last = known.get(port);
      tables.put(port, last == null ? Table.NONE : last.table());
      if (last == null || last.isDue(now)) {
        Scan scan =
            new Scan(
                queues.computeIfAbsent(port.device(), unused -> new ReadQueue(inProgress)),
                root + "/" + port.device() + "/ports/" + port.number() + "/gid_attrs");
        scan.start();
        scans.put(port, scan);
      }
    }
    ReadQueue.readAll(List.copyOf(queues.values()), time);
    scans.forEach(
        (port, scan) -> {
          boolean whole = scan.isWhole();
          Table table = whole ? scan.table() : tables.getOrDefault(port, Table.NONE);
          tables.put(port, table);
          known.put(port, new Known(table, now, whole ? READ_AGAIN : TRY_AGAIN));
        });
    return tables;
  }

  /** One reading of one table. */
  private static final class Scan {
    private final ReadQueue queue;
    private final String folder;
    private final Set<String> netdevs = new ConcurrentSkipListSet<>();
    private final Set<String> types = new ConcurrentSkipListSet<>();
    private final AtomicInteger unread = new AtomicInteger(1);

    Scan(ReadQueue queue, String folder) {
      this.queue = queue;
      this.folder = folder;
    }

    void start() {
      queue.add(
          folder,
          () -> {
            for (String slot :
                Objects.requireNonNullElse(new File(folder, "types").list(), new String[0])) {
              readSlot(slot);
            }
            unread.decrementAndGet();
          });
    }

    boolean isWhole() {
      return unread.get() == 0;
    }

    Table table() {
      return new Table(List.copyOf(netdevs), List.copyOf(types));
    }

    /** Most slots are empty, and one with no type has no interface either. */
    private void readSlot(String slot) {
      read(
          "types/" + slot,
          type -> {
            types.add(type);
            read("ndevs/" + slot, netdevs::add);
          });
    }

    private void read(String file, Consumer<String> unlessBlank) {
      unread.incrementAndGet();
      queue.read(
          folder + "/" + file,
          text -> {
            if (!text.isBlank()) {
              unlessBlank.accept(text.strip());
            }
            unread.decrementAndGet();
          });
    }
  }
}
