package io.bhealth.setup;

import io.bhealth.config.ConfigFile;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Compares the paths in a queue's command with the tree and configuration under examination. */
record HookPaths(Path home, Path configFile) {
  /** A path in a command, and the one expected in its place. */
  record Stray(String written, Path expected) {
    /** Only an absolute path that the shell does not expand can be looked for. */
    boolean isMissing() {
      return written.matches("/[^$`*?]*") && !new File(written).exists();
    }

    String describe() {
      return written
          + (isMissing() ? ", which this host lacks, " : ", ")
          + "in place of "
          + expected;
    }
  }

  private static final Pattern WORD =
      Pattern.compile("(?:'[^']*+'|\"[^\"]*+\"|[^\\s;&|()'\"])++|[;&|()]");

  List<Stray> strays(Hook hook, String command) {
    List<String> words =
        WORD.matcher(command).results().map(word -> word.group().replaceAll("['\"]", "")).toList();
    List<Stray> strays = new ArrayList<>();
    int call = -1;
    for (int at = 0; at < words.size(); at++) {
      if (hook.isRunBy(words.get(at))) {
        compare(words.get(at), home.resolve(hook.file()), strays);
        call = at;
      }
    }
    // The last mention runs the hook: one before it tests that the hook is there.
    if (call >= 0) {
      compare(configIn(words.subList(call, words.size())), configFile, strays);
    }
    return strays;
  }

  private static String configIn(List<String> call) {
    List<String> own = call.stream().takeWhile(word -> !word.matches("[;&|()]")).toList();
    int option = own.indexOf("--config");
    return option >= 0 && option + 1 < own.size()
        ? own.get(option + 1)
        : ConfigFile.DEFAULT_PATH.toString();
  }

  private static void compare(String written, Path expected, List<Stray> strays) {
    if (!isSame(written, expected.toAbsolutePath())) {
      strays.add(new Stray(written, expected.toAbsolutePath()));
    }
  }

  private static boolean isSame(String written, Path expected) {
    try {
      return written.startsWith("/") && Files.isSameFile(Path.of(written), expected);
    } catch (IOException | InvalidPathException notThere) {
      return false;
    }
  }
}
