package io.bhealth.hook;

import io.bhealth.host.Occasion;
import io.bhealth.host.Privilege;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The one-shot hooks that wait while this one has the turn. {@code libexec/bhealth-hook} leaves a
 * line for each, and starts no Java for one that finds its answer. Only the privileged can write
 * there.
 */
final class WaitingHooks {
  private static final String ASKED = ".asked";
  private static final int MOST = 128;
  private static final Duration LEFT_BEHIND = Duration.ofMinutes(2);
  private static final List<String> VARIABLES =
      List.of("LSB_JOBID", "LSB_JOBINDEX", "BHEALTH_REQUEST", "SUDO_UID", "SUDO_USER");

  private final List<File> files = new ArrayList<>();
  private final List<Occasion.Hook> hooks = new ArrayList<>();

  /** A hook waits for so long at most. An older line is that of one that was killed. */
  WaitingHooks(Path directory, Duration patience, Privilege privilege, Instant now) {
    File[] entries = directory.toFile().listFiles();
    if (entries == null) {
      return;
    }
    for (File entry : entries) {
      long age = now.toEpochMilli() - entry.lastModified();
      if (entry.getName().endsWith(ASKED) && age < patience.toMillis() && hooks.size() < MOST) {
        read(entry, privilege);
      } else if (age > LEFT_BEHIND.toMillis() && !entry.getName().equals("turn")) {
        var unused = entry.delete();
      }
    }
  }

  List<Occasion.Hook> hooks() {
    return hooks;
  }

  /** One that gets no answer asks again by itself, and is recorded once. */
  void answer(int place, List<String> lines) {
    Path asked = files.get(place).toPath();
    try {
      Files.delete(asked);
      Files.write(Path.of(asked + ".answer"), lines, StandardOpenOption.CREATE_NEW);
    } catch (IOException gone) {
      // It has stopped waiting.
    }
  }

  private void read(File entry, Privilege privilege) {
    try {
      String line = Files.readString(entry.toPath());
      String[] words = line.split(":", VARIABLES.size() + 1);
      if (line.endsWith("\n") && words.length > VARIABLES.size()) {
        Map<String, String> variables = new HashMap<>();
        for (int i = 0; i < VARIABLES.size(); i++) {
          variables.put(VARIABLES.get(i), words[i + 1].strip());
        }
        hooks.add(new HookEnvironment(variables).hook(words[0], privilege));
        files.add(entry);
      }
    } catch (IOException unusable) {
      // Its own Java will say why.
    }
  }
}
