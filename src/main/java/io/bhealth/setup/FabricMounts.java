package io.bhealth.setup;

import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells whether a directory is likely to be reached over the fabric that bhealth watches. */
final class FabricMounts {
  private static final Set<String> PARALLEL =
      Set.of("gpfs", "lustre", "beegfs", "wekafs", "fuse.daos");
  private static final Pattern OVER_RDMA = Pattern.compile("\\bproto=rdma6?\\b");
  private static final Pattern OWN_ADDRESS = Pattern.compile("\\bclientaddr=([\\d.]+)");

  private FabricMounts() {}

  /** The file system in words, if it is. */
  static Optional<String> typeOf(Path directory, Path proc) throws IOException {
    Path table = proc.resolve("mounts");
    if (!Files.exists(table)) {
      return Optional.empty();
    }
    Path real = Disks.nearestExisting(directory).toRealPath();
    String[] mount =
        Files.readAllLines(table, StandardCharsets.ISO_8859_1).stream()
            .map(line -> line.split(" ", -1))
            .filter(words -> words.length > 3 && (real + "/").startsWith(point(words)))
            .reduce(
                (outer, inner) -> point(inner).length() >= point(outer).length() ? inner : outer)
            .orElse(new String[] {"", "", "", ""});
    if (PARALLEL.contains(mount[2])) {
      return Optional.of(mount[2]);
    }
    if (OVER_RDMA.matcher(mount[3]).find()) {
      return Optional.of(mount[2] + " over RDMA");
    }
    Matcher address = OWN_ADDRESS.matcher(mount[3]);
    return address.find() && isIpoib(address.group(1))
        ? Optional.of(mount[2] + " over IPoIB")
        : Optional.empty();
  }

  private static String point(String[] mount) {
    return (mount[1].replace("\\040", " ") + "/").replace("//", "/");
  }

  private static boolean isIpoib(String ownAddress) throws IOException {
    NetworkInterface link = NetworkInterface.getByInetAddress(InetAddress.getByName(ownAddress));
    return link != null && link.getName().startsWith("ib");
  }
}
