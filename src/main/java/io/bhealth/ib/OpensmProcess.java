package io.bhealth.ib;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The OpenSM daemon itself, as /proc shows it to any account. A unit's main process will not do: on
 * Red Hat it is a shell loop, and on Debian there is none.
 *
 * @param started in clock ticks since boot, which tells it from a later process with its id
 * @param sleeps how often its main thread has left the CPU. Only that thread takes signals.
 */
record OpensmProcess(long pid, long started, long parent, long sleeps, boolean awake) {
  private static final Path PROC = Path.of("/proc");
  private static final Pattern FILE_OPTION =
      Pattern.compile("\0(?:(?:-F|--?conf(?:ig?)?)\0|-F|--?conf(?:ig?)?=)([^\0]+)");

  /**
   * Those of root or this account that run with the file, and are ready for SIGHUP.
   *
   * @param isDefault whether a daemon that names no file reads this one
   */
  static List<OpensmProcess> runningWith(Path file, boolean isDefault) throws IOException {
    String self = owner(status(PROC.resolve("self")));
    List<OpensmProcess> found = new ArrayList<>();
    try (DirectoryStream<Path> processes = Files.newDirectoryStream(PROC, "[1-9]*")) {
      for (Path process : processes) {
        if (isDaemon(process, self) && uses(process, file, isDefault)) {
          read(Long.parseLong(process.getFileName().toString())).ifPresent(found::add);
        }
      }
    }
    return found;
  }

  /** Empty if it has ended. */
  Optional<OpensmProcess> now() {
    return read(pid).filter(now -> now.started == started);
  }

  /** Left alone, its main thread wakes only every ten seconds. */
  boolean hasWoken() {
    return now().filter(now -> now.awake || now.sleeps != sleeps).isPresent();
  }

  /** Empty if that process has ended. */
  String parentsName() {
    try {
      return Files.readString(PROC.resolve(parent + "/comm"), ISO_8859_1).strip();
    } catch (IOException ended) {
      return "";
    }
  }

  private static boolean isDaemon(Path process, String self) {
    try {
      if (!Files.readString(process.resolve("comm"), ISO_8859_1).equals("opensm\n")) {
        return false;
      }
      Map<String, String> status = status(process);
      // Until it has a handler, SIGHUP could end it.
      boolean catchesHangUp = status.getOrDefault("SigCgt", "").matches(".*[13579bdf]");
      return catchesHangUp && (owner(status).equals("0") || owner(status).equals(self));
    } catch (IOException endedOrHidden) {
      return false;
    }
  }

  private static boolean uses(Path process, Path file, boolean isDefault) {
    try {
      Matcher option = FILE_OPTION.matcher(Files.readString(process.resolve("cmdline")));
      return option.find()
          ? Files.isSameFile(process.resolve("cwd").resolve(option.group(1)), file)
          : isDefault;
    } catch (IOException endedOrHidden) {
      return false;
    }
  }

  private static Optional<OpensmProcess> read(long pid) {
    Path process = PROC.resolve(Long.toString(pid));
    try {
      String stat = Files.readString(process.resolve("stat"), ISO_8859_1);
      // From the third field of proc(5) on.
      String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
      Map<String, String> status = status(process);
      return fields[0].matches("[ZX]")
          ? Optional.empty()
          : Optional.of(
              new OpensmProcess(
                  pid,
                  Long.parseLong(fields[19]),
                  Long.parseLong(fields[1]),
                  Long.parseLong(status.getOrDefault("voluntary_ctxt_switches", "0"))
                      + Long.parseLong(status.getOrDefault("nonvoluntary_ctxt_switches", "0")),
                  fields[0].equals("R")));
    } catch (IOException ended) {
      return Optional.empty();
    }
  }

  private static Map<String, String> status(Path process) throws IOException {
    Map<String, String> fields = new HashMap<>();
    for (String line : Files.readAllLines(process.resolve("status"), ISO_8859_1)) {
      String[] field = line.split(":\\s*", 2);
      fields.put(field[0], field[field.length - 1]);
    }
    return fields;
  }

  private static String owner(Map<String, String> status) {
    return status.getOrDefault("Uid", "").split("\t", 2)[0];
  }
}
