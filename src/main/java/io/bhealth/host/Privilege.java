package io.bhealth.host;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;

/** Says who is privileged on a host: root, and the owner of {@code state_dir}. */
public final class Privilege {
  private final Path stateDir;

  public Privilege(Path stateDir) {
    this.stateDir = stateDir;
  }

  /**
   * Whether this process may sample: it is privileged, or can make a state directory of its own.
   */
  public boolean isHeld() throws IOException {
    long self = owner(Path.of("/proc/self"));
    if (self == 0 || Files.exists(stateDir)) {
      return covers(self);
    }
    Path ancestor = stateDir;
    while (ancestor != null && !Files.exists(ancestor)) {
      ancestor = ancestor.getParent();
    }
    return ancestor != null && Files.isWritable(ancestor);
  }

  public static boolean isRoot() throws IOException {
    return owner(Path.of("/proc/self")) == 0;
  }

  public boolean covers(long uid) throws IOException {
    return uid == 0 || (Files.exists(stateDir) && owner(stateDir) == uid);
  }

  /** For a socket's peer. Principals are equal if their uids are. */
  public boolean covers(UserPrincipal user) throws IOException {
    return user.equals(
            stateDir.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("root"))
        || (Files.exists(stateDir) && user.equals(Files.getOwner(stateDir)));
  }

  /** What to tell someone who is not privileged. */
  public String refusal() {
    return "only root or the owner of " + stateDir + " can take a sample";
  }

  private static long owner(Path file) throws IOException {
    return Integer.toUnsignedLong((Integer) Files.getAttribute(file, "unix:uid"));
  }
}
