package io.bhealth.ib;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.bhealth.model.Internal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** The rule for whatever root runs or rewrites for another account: only root can replace it. */
@Internal
public final class RootOnly {
  private static final int ROOT = 0;
  private static final int WRITABLE_BY_OTHERS = 0b000_010_010;
  private static final int STICKY = 1 << 9;

  private RootOnly() {}

  /** Names the file, a directory above it or a link on the way, if it breaks the rule. */
  public static Optional<String> breach(Path file) throws IOException {
    return breach(file, ROOT);
  }

  /** The same, where one more account is as good as root. */
  static Optional<String> breach(Path file, int trusted) throws IOException {
    return openPart(file.toAbsolutePath(), file.toRealPath(), trusted)
        .map(part -> part + " must belong to root, and be writable by no one else");
  }

  private static Optional<Path> openPart(Path path, Path real, int trusted) throws IOException {
    for (Path part = path; part != null; part = part.getParent()) {
      int owner = (int) Files.getAttribute(part, "unix:uid", NOFOLLOW_LINKS);
      int mode = (int) Files.getAttribute(part, "unix:mode");
      // In a sticky directory, such as /tmp, others can add entries but replace none.
      boolean guarded = (mode & STICKY) != 0 && !Files.isSameFile(part, real);
      if (((mode & WRITABLE_BY_OTHERS) != 0 && !guarded) || (owner != ROOT && owner != trusted)) {
        return Optional.of(part);
      }
      if (Files.isSymbolicLink(part)) {
        Optional<Path> beyond =
            openPart(part.resolveSibling(Files.readSymbolicLink(part)), real, trusted);
        if (beyond.isPresent()) {
          return beyond;
        }
      }
    }
    return Optional.empty();
  }
}
