package io.bhealth.host;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** A host's IP addresses but for loopback, from two files that the kernel fills from memory. */
final class OwnIps {
  /** A host that routes, or runs containers, may list thousands. */
  private static final int MOST_BYTES = 64 << 10;

  private static final int MOST_OF_A_FAMILY = 32;
  private static final String LEAF = "|-- ";
  private static final int IPV6_DIGITS = 32;

  private OwnIps() {}

  /** Those that could be read. */
  static List<String> read(Path proc) {
    Set<String> ips = new LinkedHashSet<>();
    String leaf = "";
    for (String line : lines(proc.resolve("net/fib_trie"))) {
      int mark = line.indexOf(LEAF);
      if (mark >= 0) {
        leaf = line.substring(mark + LEAF.length());
      } else if (line.endsWith("/32 host LOCAL")
          && !leaf.startsWith("127.")
          && ips.size() < MOST_OF_A_FAMILY) {
        ips.add(leaf);
      }
    }
    int most = ips.size() + MOST_OF_A_FAMILY;
    for (String line : lines(proc.resolve("net/if_inet6"))) {
      if (line.indexOf(' ') == IPV6_DIGITS && !line.endsWith(" lo") && ips.size() < most) {
        ips.add(line.substring(0, IPV6_DIGITS));
      }
    }
    return List.copyOf(ips);
  }

  private static String[] lines(Path file) {
    try (InputStream in = new FileInputStream(file.toFile())) {
      return new String(in.readNBytes(MOST_BYTES), ISO_8859_1).split("\n", -1);
    } catch (IOException unreadable) {
      return new String[0];
    }
  }
}
