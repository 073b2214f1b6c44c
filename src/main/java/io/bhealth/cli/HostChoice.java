package io.bhealth.cli;

import io.bhealth.model.HostGlob;
import io.bhealth.model.Words;
import io.bhealth.report.KnownHosts;
import io.bhealth.store.Tables;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the names and patterns of hosts that people type. */
final class HostChoice {
  private HostChoice() {}

  /** The store's spelling of a host's name. */
  static String find(Tables tables, String name) {
    return KnownHosts.find(tables, name).orElseThrow(() -> new CommandFailure(unknown(name)));
  }

  /** A filter on a host that nobody knows gives an empty list, and says why. */
  static @Nullable String filter(Invocation invocation, Tables tables, @Nullable String name) {
    if (name == null) {
      return null;
    }
    Optional<String> known = KnownHosts.find(tables, name);
    if (known.isEmpty()) {
      invocation.message(unknown(name));
    }
    return known.orElse(name);
  }

  private static String unknown(String name) {
    return "no known host is named '" + name + "', or several are; `bhealth hosts` lists them";
  }

  static HostGlob glob(String pattern) {
    try {
      if (pattern.isBlank()
          || pattern.strip().contains(" ")
          || !pattern.equals(Words.printable(pattern))) {
        throw new IllegalArgumentException("no host has such a name");
      }
      return new HostGlob(pattern.strip());
    } catch (IllegalArgumentException e) {
      throw CommandFailure.usage(
          "'"
              + pattern
              + "' is not a host pattern; write one such as n01, 'gpu*', 'n0[1-4]' or '{n01,n17}'");
    }
  }
}
