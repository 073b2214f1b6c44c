package io.bhealth.logs;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/** A regular file, as a listing found it. */
record LogFile(Path path, LogName name, long inode, long size, Instant modified) {
  /** Empty for a link, a pipe or anything else that is no regular file. */
  static Optional<LogFile> at(Path path, LogName name) throws IOException {
    Map<String, Object> stat =
        Files.readAttributes(
            path, "unix:ino,size,lastModifiedTime,isRegularFile", LinkOption.NOFOLLOW_LINKS);
    if (!Boolean.TRUE.equals(stat.get("isRegularFile"))) {
      return Optional.empty();
    }
    return Optional.of(
        new LogFile(
            path,
            name,
            (Long) requireNonNull(stat.get("ino")),
            (Long) requireNonNull(stat.get("size")),
            ((FileTime) requireNonNull(stat.get("lastModifiedTime"))).toInstant()));
  }

  String fileName() {
    return path.getFileName().toString();
  }

  Path family() {
    return path.resolveSibling(name.family());
  }

  boolean isCompressed() {
    return fileName().endsWith(".gz");
  }

  /** Changes whenever the file is written. */
  String version() {
    return size + "@" + modified.getEpochSecond() + "." + modified.getNano();
  }

  boolean isStillThere() throws IOException {
    return at(path, name).filter(now -> now.inode == inode).isPresent();
  }
}
