package io.bhealth.setup;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;

/** Tells a host's own disks from file systems that hosts share. */
final class Disks {
  private static final Pattern SHARED =
      Pattern.compile(
          "nfs4?|gpfs|lustre|beegfs|ceph|cifs|smb3|panfs|wekafs|afs|ocfs2|gfs2"
              + "|fuse\\.(glusterfs|ceph-fuse|sshfs|daos|quobyte)");

  private Disks() {}

  /** The type of the shared file system that holds, or would hold, the path. */
  static Optional<String> sharedType(Path path) {
    try {
      return Optional.of(Files.getFileStore(nearestExisting(path)).type())
          .filter(type -> SHARED.matcher(type).matches());
    } catch (IOException noMountTable) {
      return Optional.empty();
    }
  }

  static Path nearestExisting(Path path) {
    Path parent = path.getParent();
    return parent == null || Files.exists(path) ? path : nearestExisting(parent);
  }
}
