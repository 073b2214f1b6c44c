package io.bhealth.logs;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Says which cursor belongs to which file of a family, after whatever rotation has done to them.
 */
final class Matching {
  private final Path family;
  private final List<LogFile> files;
  private final OpenFiles open;
  private final List<Cursor> unclaimed;
  private final Map<LogFile, Cursor> claimed = new HashMap<>();

  Matching(Path family, List<LogFile> files, List<Cursor> cursors, OpenFiles open)
      throws IOException {
    this.family = family;
    this.files = files;
    this.open = open;
    this.unclaimed = new ArrayList<>(cursors);
    for (LogFile file : files) {
      claimByInode(file);
    }
    for (LogFile file : files) {
      if (!claimed.containsKey(file)) {
        claimByContent(file);
      }
    }
    for (LogFile file : files) {
      if (!claimed.containsKey(file) && !(mayBeCopy(file) && repeatsAnother(file))) {
        claimed.put(file, Cursor.atStartOf(file));
      }
    }
  }

  /** Empty for a copy of a file that is still being read. */
  Optional<Cursor> cursorOf(LogFile file) {
    return Optional.ofNullable(claimed.get(file));
  }

  List<Cursor> unclaimed() {
    return unclaimed;
  }

  private void claimByInode(LogFile file) throws IOException {
    for (Cursor cursor : unclaimed) {
      if (cursor.inode() == file.inode()
          && (cursor.hasFinished(file) || (cursor.offset() > 0 && cursor.fits(content(file))))) {
        claim(file, cursor, cursor);
        return;
      }
    }
  }

  private void claimByContent(LogFile file) throws IOException {
    for (Cursor cursor : unclaimed) {
      if (cursor.offset() == 0 || (cursor.missingSince() != null && !mayBeCopy(file))) {
        continue;
      }
      if (cursor.fits(content(file))) {
        claim(file, cursor, cursor);
        return;
      }
      if (mayBeCopy(file) && cursor.isPast(content(file))) {
        claim(file, cursor, cursor.at(content(file).end(), cursor.heading()));
        return;
      }
    }
  }

  private void claim(LogFile file, Cursor cursor, Cursor moved) {
    unclaimed.remove(cursor);
    claimed.put(file, moved.in(file));
  }

  private boolean mayBeCopy(LogFile file) {
    return file.name().rotated()
        || files.stream()
            .anyMatch(other -> !other.equals(file) && file.fileName().startsWith(other.fileName()));
  }

  /** As between the two steps of copytruncate. */
  private boolean repeatsAnother(LogFile copy) throws IOException {
    for (LogFile other : files) {
      Cursor cursor = claimed.get(other);
      if (!mayBeCopy(other) && content(copy).isPrefixOf(content(other))) {
        return true;
      }
      if (cursor != null
          && cursor.offset() > 0
          && (cursor.fits(content(copy)) || cursor.isPast(content(copy)))) {
        return true;
      }
    }
    return false;
  }

  private Content content(LogFile file) throws IOException {
    return open.of(family, file);
  }
}
