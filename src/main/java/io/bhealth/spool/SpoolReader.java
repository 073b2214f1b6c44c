package io.bhealth.spool;

import static java.util.Objects.requireNonNull;

import io.bhealth.exec.Background;
import io.bhealth.exec.Pool;
import io.bhealth.model.Internal;
import io.bhealth.model.Sample;
import io.bhealth.model.Words;
import io.bhealth.model.json.SampleJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The poller's source of records. Each file costs round trips to the file server and then decoding,
 * so several are opened at once, and the next ones while the caller stores the last. One thread
 * reads; any may ask what waits.
 */
@Internal
public final class SpoolReader implements RecordSource {
  private static final Pool FILE_CALLS =
      new Pool("spool", Math.min(4, Runtime.getRuntime().availableProcessors()));

  /** Fewer than this are all stored within a second. */
  private static final int BACKLOG = 1_000;

  private static final Duration RELIST = Duration.ofMillis(400);

  /** What is listed of a host and not yet stored, against its newest stored record. */
  public enum Waiting {
    NOTHING,
    OLDER,
    NEWER
  }

  /** A file's record, or why it is unusable, or neither. */
  private record Opened(@Nullable Sample sample, @Nullable String defect) {
    static Opened of(UnusableFileException defect) {
      return new Opened(null, String.valueOf(defect.getMessage()));
    }
  }

  private final Spool spool;
  private final Path directory;
  private final Quarantine quarantine;
  private final Backlog backlog = new Backlog();
  private final Map<Path, Background<Supplier<Opened>>> begun = new HashMap<>();
  private long listAgain = System.nanoTime();

  SpoolReader(Spool spool, Path directory, Quarantine quarantine) {
    this.spool = spool;
    this.directory = directory;
    this.quarantine = quarantine;
  }

  /**
   * Takes up to {@code max} entries, and sets the unusable aside.
   *
   * @param newestFirst whether each host's newest record goes ahead of a backlog. If not, one
   *     listing serves until it is used up
   */
  @Override
  public Batch read(int max, boolean newestFirst) throws IOException {
    boolean afresh = backlog.isEmpty();
    if (afresh) {
      startOver();
    }
    if (afresh || (newestFirst && System.nanoTime() - listAgain >= 0)) {
      list(newestFirst);
    }
    List<Delivery> deliveries = new ArrayList<>();
    List<Rejection> rejections = new ArrayList<>();
    begin(max);
    for (Path file : backlog.take(max)) {
      Opened opened = requireNonNull(begun.remove(file)).result().get();
      if (opened.sample() != null) {
        deliveries.add(new Delivery(file, opened.sample()));
      } else if (opened.defect() != null) {
        rejections.add(reject(file, opened.defect()));
      } else {
        backlog.forget(file);
      }
    }
    if (backlog.isEmpty() && !afresh && !deliveries.isEmpty()) {
      // Records have arrived meanwhile, and the caller is to know whether it has caught up.
      list(newestFirst);
    }
    begin(max);
    return new Batch(List.copyOf(deliveries), List.copyOf(rejections), !backlog.isEmpty());
  }

  public Waiting waitingBeside(String host, String stateId, long sequence) {
    return backlog.beside(Spool.fileName(host, stateId, sequence));
  }

  @Override
  public void hurry(Set<String> hosts) {
    backlog.hurry(hosts.stream().map(SharedFiles::plainName).collect(Collectors.toSet()));
  }

  /** For when a batch could not be stored: the next reading begins with a new listing. */
  @Override
  public void startOver() {
    backlog.forgetAll();
    begun.clear();
  }

  /** Deletes records that are safely stored, and says why each that stays does. */
  @Override
  public List<IOException> removeAll(List<Delivery> deliveries) {
    List<Background<Optional<IOException>>> tries =
        deliveries.stream().map(one -> FILE_CALLS.start(() -> delete(one.file()))).toList();
    List<IOException> failures = new ArrayList<>();
    for (int i = 0; i < tries.size(); i++) {
      Path file = deliveries.get(i).file();
      Optional<IOException> failure = tries.get(i).result();
      if (failure.isPresent()) {
        quarantine.skip(file);
        failures.add(failure.get());
      }
      backlog.forget(file);
    }
    return failures;
  }

  @Override
  public Rejection setAside(Delivery delivery, String reason) {
    return reject(delivery.file(), reason);
  }

  Rejection reject(Path file, String reason) {
    String fate = quarantine.setAside(file) ? "" : "; it cannot be moved, and is skipped";
    backlog.forget(file);
    return new Rejection(Words.printable(file.getFileName().toString()), reason + fate);
  }

  /** A listing that took long is repeated less often. */
  private void list(boolean newestFirst) throws IOException {
    long start = System.nanoTime();
    backlog.addAll(spool.listAndTidy(), newestFirst ? BACKLOG : Integer.MAX_VALUE);
    long end = System.nanoTime();
    listAgain = end + Math.max(RELIST.toNanos(), Math.min(9 * (end - start), 2 * RELIST.toNanos()));
  }

  private void begin(int most) {
    backlog
        .next(most)
        .forEach(file -> begun.computeIfAbsent(file, unused -> FILE_CALLS.start(() -> open(file))));
  }

  private Supplier<Opened> open(Path file) {
    try {
      // Anyone can fill the spool, so only what is signed may wait in memory.
      byte[] body = spool.open(file, Envelope.Kind.RECORD);
      return Pool.SPARE_CORES.start(() -> decode(body))::result;
    } catch (UnusableFileException e) {
      return () -> Opened.of(e);
    } catch (IOException e) {
      // Gone, or the file system faltered. A genuine record is still there for the next listing.
      return () -> new Opened(null, null);
    }
  }

  private static Opened decode(byte[] body) {
    try {
      return new Opened(Envelope.decode(body, SampleJson::read), null);
    } catch (UnusableFileException e) {
      return Opened.of(e);
    }
  }

  private Optional<IOException> delete(Path file) {
    try {
      Files.deleteIfExists(file);
      return Optional.empty();
    } catch (IOException e) {
      return Optional.of(
          new IOException(
              "cannot remove records from "
                  + directory
                  + ": it needs mode 0777, with no sticky bit",
              e));
    }
  }
}
