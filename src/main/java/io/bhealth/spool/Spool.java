package io.bhealth.spool;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import io.bhealth.model.Internal;
import io.bhealth.model.Notice;
import io.bhealth.model.Pulse;
import io.bhealth.model.Sample;
import io.bhealth.model.Words;
import io.bhealth.model.json.Fields;
import io.bhealth.model.json.Json;
import io.bhealth.model.json.NoticeJson;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The directory where hosts leave records and the poller leaves its notice. Anyone may write there,
 * so nothing in it is believed, followed or waited for, and what is unusable is set aside. Hidden
 * files are not records. Use one instance from one thread.
 */
public final class Spool {
  private static final String NOTICE = "notice";
  private static final String PULSE = ".pulse-";

  // Generous, since the file server's clock stamps the files.
  private static final Duration STALE = Duration.ofHours(1);

  private static final Duration UNATTENDED = Duration.ofHours(6);

  private final Path directory;
  private final SiteKey key;
  private final Quarantine quarantine;

  /** Made at the first reading, which hooks never come to. */
  private @Nullable SpoolReader reader;

  public Spool(Path directory, SiteKey key) {
    this.directory = directory;
    this.key = key;
    this.quarantine = new Quarantine(directory);
  }

  /** Makes a spool directory that every host can write to, unless there is one. */
  public static void createDirectory(Path directory) throws IOException {
    if (!Files.isDirectory(directory)) {
      Files.createDirectories(requireNonNull(directory.toAbsolutePath().getParent()));
      SharedFiles.createDirectory(directory);
    }
  }

  /** Unique to the record. The names of one host's records sort in their sequence. */
  public static String fileName(Sample sample) {
    return fileName(sample.host(), sample.epoch().stateId(), sample.sequence());
  }

  static String fileName(String host, String stateId, long sequence) {
    String digits = Long.toString(sequence);
    return SharedFiles.plainName(host)
        + "_"
        + SharedFiles.plainName(stateId)
        + "_"
        + "0".repeat(Math.max(0, 12 - digits.length()))
        + digits
        + ".rec";
  }

  public byte[] seal(Sample sample) {
    return seal(key, sample);
  }

  /** A record, as it travels either way. */
  @Internal
  public static byte[] seal(SiteKey key, Sample sample) {
    return Envelope.seal(key, sample);
  }

  /** Takes the place of the host's last. It is hidden, so that an older poller leaves it alone. */
  @Internal
  public void deliver(Pulse pulse) throws IOException {
    deliver(PULSE + SharedFiles.plainName(pulse.host()), Envelope.seal(key, pulse));
  }

  /** Removes the pulses, and returns the genuine ones. Safe beside any other call. */
  @Internal
  public List<Pulse> takePulses() throws IOException {
    List<Pulse> pulses = new ArrayList<>();
    for (Path entry : list()) {
      if (entry.getFileName().toString().startsWith(PULSE)) {
        try {
          pulses.add(Envelope.openPulse(key, SharedFiles.read(entry)));
        } catch (IOException | UnusableFileException e) {
          // Its host's records will say what is wrong.
        }
        var unused = entry.toFile().delete();
      }
    }
    return pulses;
  }

  /** Never creates the directory: a missing one is likely a file system that is not mounted. */
  public void deliver(String fileName, byte[] sealed) throws IOException {
    try {
      SharedFiles.publish(directory.resolve(fileName), sealed);
    } catch (NoSuchFileException | AccessDeniedException e) {
      throw explained(e, "writable");
    }
  }

  @Internal
  public synchronized SpoolReader reader() {
    if (reader == null) {
      reader = new SpoolReader(this, directory, quarantine);
    }
    return reader;
  }

  /** Takes up to {@code max} entries in the order of their names, and sets the unusable aside. */
  public Batch read(int max) throws IOException {
    return reader().read(max, false);
  }

  /**
   * Deletes a record that is safely stored.
   *
   * @throws IOException if it stays; this instance then does not read it again
   */
  public void remove(Delivery delivery) throws IOException {
    List<IOException> failures = removeAll(List.of(delivery));
    if (!failures.isEmpty()) {
      throw failures.get(0);
    }
  }

  /** Does the same for many side by side, and says why each that stays does. */
  public List<IOException> removeAll(List<Delivery> deliveries) {
    return reader().removeAll(deliveries);
  }

  /** Keeps a genuine record that cannot be stored, out of the way of the rest. */
  public Rejection setAside(Delivery delivery, String reason) {
    return reader().setAside(delivery, reason);
  }

  /** Bounds what has been set aside, and says how many files went. Safe beside any other call. */
  public int trimRejected() throws IOException {
    return RejectedFiles.trim(directory, RejectedFiles.MOST_FILES, RejectedFiles.MOST_BYTES);
  }

  /**
   * Refuses once records have piled up for hours with no poller, so that they wait in the hosts'
   * bounded outboxes. Both times are the file server's, and neither needs a listing.
   */
  public void requireAttended() throws IOException {
    // 0 if there is none: a spool whose poller has yet to start takes records.
    long notice = directory.resolve(NOTICE).toFile().lastModified();
    if (notice > 0 && directory.toFile().lastModified() - notice > UNATTENDED.toMillis()) {
      throw new IOException(
          "the spool "
              + directory
              + " takes no more records: the poller has not written its policy message for over "
              + Words.duration(UNATTENDED));
    }
  }

  /** How many entries wait to be read. */
  public int backlog() throws IOException {
    return waiting(list()).size();
  }

  /** What some of the waiting records are, and why some of those set aside are unusable. */
  public record Inspection(int genuine, List<Rejection> unusable, List<Rejection> setAside) {}

  /** Tries up to {@code max} waiting records and as many set aside, and moves none. */
  public Inspection inspect(int max) throws IOException {
    List<Rejection> unusable = new ArrayList<>();
    int genuine = tryEach(waiting(list()).stream().sorted().limit(max).toList(), unusable);
    List<Rejection> setAside = new ArrayList<>();
    Path folder = directory.resolve(Quarantine.FOLDER);
    if (Files.isDirectory(folder, NOFOLLOW_LINKS) && Files.isReadable(folder)) {
      try (Stream<Path> files = Files.list(folder)) {
        tryEach(files.limit(max).toList(), setAside);
      }
    }
    return new Inspection(genuine, unusable, setAside);
  }

  /** Whether a rejection's reason, or the notice's problem, is that the keys differ. */
  public static boolean isAnotherKey(String reason) {
    return reason.startsWith(Envelope.ANOTHER_KEY);
  }

  private int tryEach(List<Path> files, List<Rejection> unusable) {
    int genuine = 0;
    for (Path file : files) {
      try {
        open(file, Envelope.Kind.RECORD, Function.identity());
        genuine++;
      } catch (UnusableFileException e) {
        unusable.add(
            new Rejection(
                Words.printable(file.getFileName().toString()), String.valueOf(e.getMessage())));
      } catch (IOException e) {
        // The poller took it meanwhile.
      }
    }
    return genuine;
  }

  public void writeNotice(Notice notice) throws IOException {
    Path file = directory.resolve(NOTICE);
    if (Files.isDirectory(file, NOFOLLOW_LINKS)) {
      quarantine.setAside(file);
    }
    deliver(NOTICE, Envelope.seal(key, notice));
  }

  /** The notice, of whatever age, if there is a genuine one. */
  public Optional<Notice> readNotice() {
    try {
      return Optional.of(open(directory.resolve(NOTICE), Envelope.Kind.NOTICE, NoticeJson::read));
    } catch (IOException | UnusableFileException e) {
      return Optional.empty();
    }
  }

  /** Why a notice that is there cannot be used, such as {@code signed with another key}. */
  public Optional<String> noticeProblem() {
    try {
      open(directory.resolve(NOTICE), Envelope.Kind.NOTICE, NoticeJson::read);
      return Optional.empty();
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException | UnusableFileException e) {
      return Optional.ofNullable(e.getMessage());
    }
  }

  /**
   * Writes, reads back and removes a signed file that the poller ignores.
   *
   * @throws IOException with a message for the administrator, if any step fails
   */
  public void probe() throws IOException {
    String name = SharedFiles.TEMPORARY + "probe-" + SharedFiles.uniqueSuffix();
    deliver(name, Envelope.seal(key, Envelope.Kind.PROBE, Json.write(Map.of())));
    try {
      open(directory.resolve(name), Envelope.Kind.PROBE, Function.identity());
    } catch (UnusableFileException e) {
      throw new IOException("a file written to " + directory + " came back " + e.getMessage(), e);
    } finally {
      Files.deleteIfExists(directory.resolve(name));
    }
  }

  <T> T open(Path file, Envelope.Kind kind, Function<Fields, T> codec)
      throws IOException, UnusableFileException {
    return Envelope.decode(open(file, kind), codec);
  }

  /** The body of a file whose signature holds. */
  byte[] open(Path file, Envelope.Kind kind) throws IOException, UnusableFileException {
    return Envelope.open(key, kind, SharedFiles.read(file));
  }

  /** The entries that may be records. What a killed writer left long ago is cleared. */
  List<Path> listAndTidy() throws IOException {
    List<Path> entries = list();
    clearStale(entries);
    return waiting(entries);
  }

  private List<Path> list() throws IOException {
    List<Path> entries = new ArrayList<>();
    try (DirectoryStream<Path> stream = Files.newDirectoryStream(directory)) {
      stream.forEach(entries::add);
    } catch (NoSuchFileException | AccessDeniedException e) {
      throw explained(e, "readable");
    } catch (DirectoryIteratorException e) {
      throw new IOException("cannot list the spool " + directory, e);
    }

    return entries;
  }

  private List<Path> waiting(List<Path> entries) {
    return quarantine.without(entries.stream().filter(Spool::mayBeRecord).toList());
  }

  private static boolean mayBeRecord(Path entry) {
    String name = entry.getFileName().toString();
    return !name.startsWith(".") && !name.equals(NOTICE) && !name.equals(Quarantine.FOLDER);
  }

  private static void clearStale(List<Path> entries) {
    Instant limit = Instant.now().minus(STALE);
    for (Path entry : entries) {
      try {
        if (entry.getFileName().toString().startsWith(SharedFiles.TEMPORARY)
            && Files.getLastModifiedTime(entry, NOFOLLOW_LINKS).toInstant().isBefore(limit)) {
          Files.delete(entry);
        }
      } catch (IOException e) {
        // Renamed meanwhile, or not ours to delete. It is in nobody's way.
      }
    }
  }

  private IOException explained(IOException cause, String access) {
    String problem =
        cause instanceof NoSuchFileException
            ? " does not exist"
            : " is not " + access + " by " + System.getProperty("user.name");
    return new IOException("the spool " + directory + problem, cause);
  }
}
