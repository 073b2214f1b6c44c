package io.bhealth.logs;

import io.bhealth.logs.Chunk.Ending;
import io.bhealth.model.FileProblems;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Reads logs a pass at a time, and gives each line once, whether files are renamed, copied and
 * truncated, or compressed in between. A file that cannot be read costs only itself.
 */
public final class LogReader implements Closeable {
  private static final Duration MESSAGE_WAIT = Duration.ofSeconds(1);
  private static final Duration LINE_WAIT = Duration.ofMinutes(1);
  private static final Duration REMEMBER_MISSING = Duration.ofDays(7);
  private static final int MOST_MISSING = 8;

  /** So much is printed between two savings of the positions, give or take a chunk. */
  private static final long BYTES_PER_PASS = 4L * Chunk.BYTES;

  public enum Mode {
    /** The files as they are, to their last byte. */
    ONCE,
    /**
     * The same with rotated copies, except for an unfinished line, which the next run gets whole.
     */
    CATCH_UP,
    /** Waits a moment for the rest of a message. */
    FOLLOW
  }

  private record Sighting(LogFile file, Instant since) {}

  private final Listing listing;
  private final Mode mode;
  private final Positions positions;
  private final Clock clock;
  private final Consumer<LogEntry> entries;
  private final Consumer<String> warnings;
  private final OpenFiles open = new OpenFiles();
  private final Set<Path> troubled = new HashSet<>();
  private final Map<Path, Sighting> sightings = new HashMap<>();
  private final Deque<Path> round = new ArrayDeque<>();
  private Map<Path, List<LogFile>> families = Map.of();
  private boolean behind;
  private long bytesRead;

  public LogReader(
      List<Path> paths,
      Mode mode,
      Positions positions,
      Clock clock,
      Consumer<LogEntry> entries,
      Consumer<String> warnings) {
    this.listing = new Listing(paths, mode != Mode.ONCE);
    this.mode = mode;
    this.positions = positions;
    this.clock = clock;
    this.entries = entries;
    this.warnings = warnings;
  }

  /**
   * Returns whether there is more to read at once. Families take turns, so a busy one starves none.
   */
  public boolean pass() {
    if (round.isEmpty()) {
      startRound();
    }
    bytesRead = 0;
    while (!round.isEmpty() && bytesRead < BYTES_PER_PASS) {
      Path family = round.remove();
      try {
        read(family, families.getOrDefault(family, List.of()));
      } catch (NoSuchFileException e) {
        // Rotation overtook the listing.
        behind = true;
      } catch (IOException e) {
        warn(family, e);
      }
    }
    return behind || !round.isEmpty();
  }

  /** Whether anything could not be read. */
  public boolean hadTrouble() {
    return !troubled.isEmpty();
  }

  private void startRound() {
    Listing.Look look = listing.look(this::warn);
    families = look.families();
    behind = !look.rotating().isEmpty();
    families.entrySet().stream()
        .filter(family -> !isFinished(family.getKey(), family.getValue()))
        .map(Map.Entry::getKey)
        .sorted()
        .forEach(round::add);
    positions.families().stream()
        .filter(family -> !families.containsKey(family))
        .forEach(round::add);
    round.removeIf(look.rotating()::contains);
    sightings
        .keySet()
        .retainAll(
            round.stream()
                .flatMap(family -> families.getOrDefault(family, List.of()).stream())
                .map(LogFile::path)
                .collect(Collectors.toSet()));
  }

  private boolean isFinished(Path family, List<LogFile> files) {
    List<Cursor> cursors = positions.of(family);
    return cursors.size() == files.size()
        && files.stream()
            .allMatch(file -> cursors.stream().anyMatch(cursor -> cursor.hasFinished(file)));
  }

  private void read(Path family, List<LogFile> listed) throws IOException {
    List<Cursor> before = positions.of(family);
    List<LogFile> files = new ArrayList<>();
    for (LogFile file : listed) {
      if (before.stream().anyMatch(cursor -> cursor.hasFinished(file)) || opens(family, file)) {
        files.add(file);
      }
    }
    Matching matching = new Matching(family, files, before, open);
    Set<Long> inodes = files.stream().map(LogFile::inode).collect(Collectors.toSet());
    // This may meet a rotation and give up, so it comes before anything is printed.
    Set<Cursor> departed = new HashSet<>();
    for (Cursor cursor : matching.unclaimed()) {
      if (!inodes.contains(cursor.inode()) && !wasCopiedUnread(family, cursor, files)) {
        departed.add(cursor);
      }
    }
    List<Cursor> missing = new ArrayList<>();
    for (Cursor cursor : matching.unclaimed()) {
      missing.add(
          (departed.contains(cursor) ? finishDeparted(family, cursor) : cursor)
              .missing(clock.instant()));
    }
    List<Cursor> after = new ArrayList<>();
    boolean caughtUp = true;
    for (LogFile file : files) {
      Cursor cursor = matching.cursorOf(file).orElse(null);
      if (cursor != null && cursor.offset() == 0 && !cursor.hasFinished(file)) {
        // Its earlier lines may be in a copy that was made after the listing.
        caughtUp &= !wasRotatedSinceListing(file, !before.isEmpty() || files.size() > 1);
      }
      if (cursor != null && caughtUp && !cursor.hasFinished(file)) {
        Step step = step(family, file, cursor);
        cursor = step.cursor();
        caughtUp = !step.more();
      }
      if (cursor != null) {
        after.add(cursor);
      }
      if (file.isCompressed() && (caughtUp || cursor == null)) {
        inodes.remove(file.inode());
      }
    }
    behind |= !caughtUp;
    missing.stream().filter(this::isWorthKeeping).limit(MOST_MISSING).forEach(after::add);
    positions.put(family, after);
    open.keepOnly(family, inodes);
  }

  private boolean wasRotatedSinceListing(LogFile file, boolean hasHistory) {
    // Jobs' files come by the thousand and are seldom rotated, so a new one is not worth a scan.
    return !file.name().rotated()
        && (hasHistory || file.name().job() == null)
        && listing.isOutdatedFor(file);
  }

  private boolean opens(Path family, LogFile file) throws NoSuchFileException {
    try {
      open.of(family, file);
      troubled.remove(file.path());
      return true;
    } catch (NoSuchFileException e) {
      if (file.path().toString().equals(e.getFile())) {
        throw e;
      }
      warn(file.path(), e);
      return false;
    } catch (IOException e) {
      warn(file.path(), e);
      return false;
    }
  }

  private record Step(Cursor cursor, boolean more) {}

  private Step step(Path family, LogFile file, Cursor cursor) {
    try {
      return step(file, open.of(family, file), cursor, ending(file));
    } catch (IOException e) {
      warn(file.path(), e);
      return new Step(cursor, false);
    }
  }

  private Step step(LogFile file, Content content, Cursor cursor, Ending ending)
      throws IOException {
    // One read checks the mark and fetches what follows it, so no truncation can come between.
    byte[] bytes = content.read(cursor.last().start(), Chunk.BYTES);
    if (!cursor.last().begins(bytes)) {
      return new Step(cursor, true);
    }
    long end = cursor.last().start() + bytes.length;
    boolean more = bytes.length == Chunk.BYTES;
    boolean grew = mode == Mode.FOLLOW && !file.name().rotated() && end > file.size();
    Cursor next =
        new Chunk(file, cursor, bytes, clock.getZone())
            .cut(more || grew ? Ending.NOTHING : ending, entries);
    bytesRead += next.offset() - cursor.offset();
    return new Step(!more && next.offset() == end ? next.finishing(file) : next, more);
  }

  /** A cursor at the start has no marks by which a copy could have claimed it. */
  private boolean wasCopiedUnread(Path family, Cursor cursor, List<LogFile> files)
      throws IOException {
    Optional<Content> content = open.held(family, cursor.inode());
    if (content.isPresent() && cursor.offset() == 0) {
      for (LogFile copy : files) {
        if (opens(family, copy) && content.get().isPrefixOf(open.of(family, copy))) {
          return true;
        }
      }
    }
    return false;
  }

  /** Reads the rest of a file that was deleted or moved elsewhere while it was open. */
  private Cursor finishDeparted(Path family, Cursor cursor) {
    Optional<Content> content = open.held(family, cursor.inode());
    if (content.isEmpty()) {
      return cursor;
    }
    LogFile file =
        new LogFile(
            family.resolveSibling(cursor.origin()),
            LogName.of(cursor.origin()),
            cursor.inode(),
            Long.MAX_VALUE,
            clock.instant());
    Step step = new Step(cursor, true);
    try {
      while (step.more() && step.cursor().fits(content.get())) {
        step = step(file, content.get(), step.cursor(), Ending.LINE_AND_MESSAGE);
      }
    } catch (IOException e) {
      warn(file.path(), e);
    }
    return step.cursor();
  }

  private Ending ending(LogFile file) {
    if (mode == Mode.ONCE || file.name().rotated()) {
      return Ending.LINE_AND_MESSAGE;
    }
    Instant now = clock.instant();
    if (mode == Mode.CATCH_UP) {
      return file.modified().plus(LINE_WAIT).isBefore(now)
          ? Ending.LINE_AND_MESSAGE
          : Ending.MESSAGE;
    }
    // Timed here, since a file server's clock may differ.
    Sighting sighting =
        sightings.merge(
            file.path(),
            new Sighting(file, now),
            (old, fresh) -> old.file().equals(file) ? old : fresh);
    Duration quiet = Duration.between(sighting.since(), now).abs();
    if (quiet.compareTo(LINE_WAIT) >= 0) {
      return Ending.LINE_AND_MESSAGE;
    }
    return quiet.compareTo(MESSAGE_WAIT) >= 0 ? Ending.MESSAGE : Ending.NOTHING;
  }

  /** A listing can miss a file in mid-rename, and a file system can be away for days. */
  private boolean isWorthKeeping(Cursor cursor) {
    Instant since = cursor.missingSince();
    return cursor.offset() > 0
        && since != null
        && since.plus(REMEMBER_MISSING).isAfter(clock.instant());
  }

  private void warn(Path path, IOException problem) {
    if (troubled.add(path)) {
      String why = FileProblems.describe(problem);
      warnings.accept("cannot read " + (why.startsWith(path.toString()) ? why : path + ": " + why));
    }
  }

  @Override
  public void close() throws IOException {
    open.close();
  }
}
