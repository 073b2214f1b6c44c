package io.bhealth.ib;

import io.bhealth.model.PortName;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/** Finds the network interface that has a RoCE port's physical counters. Its reads may hang. */
final class Netdevs {
  /** One that begins with a hyphen would be an option. */
  private static final Pattern NAME = Pattern.compile("\\w[\\w.@-]{0,14}");

  private static final String LOWER = "lower_";
  private static final int MOST_LAYERS = 4;
  private static final int MOST_GIDS = 16;

  private Netdevs() {}

  /** A GID may name a VLAN or a bond, so the function's own interface goes first. */
  static String of(Path infiniband, PortName port) throws IOException {
    Path device = infiniband.resolve(port.device());
    List<String> own = own(device.resolve("device"), port);
    List<String> found = new ArrayList<>(own.size() == 1 ? own : List.of());
    for (int gid = 0; gid < MOST_GIDS && found.isEmpty(); gid++) {
      String name = text(device.resolve("ports/" + port.number() + "/gid_attrs/ndevs/" + gid));
      if (NAME.matcher(name).matches()) {
        addLowest(infiniband.resolveSibling("net"), name, MOST_LAYERS, found);
      }
    }
    return found.stream()
        .filter(name -> NAME.matcher(name).matches() && (own.isEmpty() || own.contains(name)))
        .findFirst()
        .orElseThrow(() -> new IOException("its network interface was not found"));
  }

  /** The interfaces that a PCI function has for one of its ports. */
  static List<String> own(Path function, PortName port) {
    List<String> own = new ArrayList<>();
    for (String name : names(function.resolve("net"))) {
      String number = text(function.resolve("net/" + name + "/dev_port"));
      if (number.isEmpty() || number.equals(Integer.toString(port.number() - 1))) {
        own.add(name);
      }
    }
    return own;
  }

  private static void addLowest(Path net, String name, int layers, List<String> found) {
    List<String> below =
        names(net.resolve(name)).stream().filter(file -> file.startsWith(LOWER)).toList();
    if (below.isEmpty() || layers == 0) {
      found.add(name);
    } else {
      below.forEach(file -> addLowest(net, file.substring(LOWER.length()), layers - 1, found));
    }
  }

  private static List<String> names(Path directory) {
    String[] names =
        Objects.requireNonNullElse(new File(directory.toString()).list(), new String[0]);
    return Arrays.stream(names).sorted().toList();
  }

  private static String text(Path file) {
    return Objects.requireNonNullElse(
            AdapterFiles.content(file.toString(), AdapterFiles.MAX_TEXT), "")
        .strip();
  }
}
