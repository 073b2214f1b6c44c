package io.bhealth.logs;

import java.io.IOException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How far one file has been printed. It follows the content through renames and copies.
 *
 * @param origin the name under which the file was first seen
 * @param first marks the start of the first entry, and {@code last} ends where printing goes on
 * @param heading that of the last message, for lines of it that come later
 * @param finished the file's version when all of it had been printed, or empty
 * @param missingSince since when no file has had this content
 */
record Cursor(
    String origin,
    long inode,
    Mark first,
    Mark last,
    Heading heading,
    String finished,
    @Nullable Instant missingSince) {
  static Cursor atStartOf(LogFile file) {
    return new Cursor(file.fileName(), file.inode(), Mark.NONE, Mark.NONE, Heading.NONE, "", null);
  }

  long offset() {
    return last.end();
  }

  boolean hasFinished(LogFile file) {
    return inode == file.inode() && finished.equals(file.version());
  }

  /** Whether the content holds everything that was printed. */
  boolean fits(Content content) throws IOException {
    return first.isIn(content) && last.isIn(content);
  }

  /** Whether the content is a copy taken before the last lines were printed. */
  boolean isPast(Content content) throws IOException {
    return content.size() < offset() && first.isIn(content);
  }

  Cursor in(LogFile file) {
    return new Cursor(
        origin, file.inode(), first, last, heading, hasFinished(file) ? finished : "", null);
  }

  Cursor at(Mark mark, Heading newHeading) {
    return new Cursor(
        origin, inode, first.length() == 0 ? mark : first, mark, newHeading, "", null);
  }

  Cursor finishing(LogFile file) {
    return new Cursor(origin, inode, first, last, heading, file.version(), null);
  }

  Cursor missing(Instant now) {
    return missingSince != null ? this : new Cursor(origin, inode, first, last, heading, "", now);
  }
}
