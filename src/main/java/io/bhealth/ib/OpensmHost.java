package io.bhealth.ib;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * What the subnet manager's host shows of how OpenSM is set up. Looking changes nothing.
 *
 * @param defaultFiles what a daemon without {@code -F} may read, which depends on its build
 */
record OpensmHost(List<Path> defaultFiles, Path mountTable) {
  /** Red Hat and Fedora build OpenSM for /etc/rdma. */
  static final OpensmHost THIS =
      new OpensmHost(
          List.of(Path.of("/etc/opensm/opensm.conf"), Path.of("/etc/rdma/opensm.conf")),
          Path.of("/proc/self/mounts"));

  /** One without {@code -F} counts only if the file is the sole default that exists. */
  List<OpensmProcess> daemonsWith(Path file) throws IOException {
    return OpensmProcess.runningWith(file, existingDefaults().equals(Set.of(file.toRealPath())));
  }

  String whyNoDaemon(Path file) throws IOException {
    Set<Path> defaults = existingDefaults();
    return "no OpenSM is seen running on this host with "
        + file
        + (defaults.size() > 1 && defaults.contains(file.toRealPath())
            ? "; one started without -F could be using any of "
                + defaultFiles
                + ", so remove the unused file"
            : "");
  }

  boolean isMountedNoatime(Path file) throws IOException {
    String real = file.toRealPath() + "/";
    int longest = 0;
    boolean noatime = false;
    for (String line : Files.readAllLines(mountTable, ISO_8859_1)) {
      String[] fields = line.split(" ", -1);
      String point = fields[1].replace("\\040", " ").replaceFirst("/?$", "/");
      // A later mount hides an earlier one at the same point.
      if (real.startsWith(point) && point.length() >= longest) {
        longest = point.length();
        noatime = List.of(fields[3].split(",", -1)).contains("noatime");
      }
    }
    return noatime;
  }

  private Set<Path> existingDefaults() throws IOException {
    Set<Path> existing = new LinkedHashSet<>();
    for (Path file : defaultFiles) {
      if (Files.exists(file)) {
        existing.add(file.toRealPath());
      }
    }
    return existing;
  }
}
