package io.bhealth.setup;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A file of the tree's {@code config} directory that another program reads. Each is written for
 * /opt/bhealth and /etc/bhealth/bhealth.yaml, and can be rewritten for any other place.
 */
enum Snippet {
  QUEUES("lsb.queues"),
  SUDOERS("sudoers"),
  POLL_SERVICE("systemd/bhealth-poll.service"),
  SAMPLE_SERVICE("systemd/bhealth-sample.service"),
  SAMPLE_TIMER("systemd/bhealth-sample.timer"),
  AGENT_SERVICE("systemd/bhealth-agent.service");

  private static final Pattern SHIPPED_PATH =
      Pattern.compile("/opt/bhealth([\\w/.-]*)|/etc/bhealth/bhealth\\.yaml");

  private final String shipped;

  Snippet(String shipped) {
    this.shipped = shipped;
  }

  String fileName() {
    return shipped.substring(shipped.indexOf('/') + 1);
  }

  String render(Path home, Path configFile) throws IOException {
    StringBuilder text = new StringBuilder();
    for (String line : Files.readAllLines(home.resolve("config").resolve(shipped))) {
      String placed =
          SHIPPED_PATH
              .matcher(line)
              .replaceAll(
                  found -> {
                    String path =
                        found.group(1) == null ? configFile.toString() : home + found.group(1);
                    return Matcher.quoteReplacement(quote(path, line));
                  });
      text.append(placed).append('\n');
    }
    return text.toString();
  }

  /** Beyond a blank, the three formats have no way of quoting in common. */
  static void requireQuotable(Path path) throws SetupException {
    if (!path.toString().matches("[\\p{L}\\p{N}_./+@ -]+") || path.toString().contains("  ")) {
      throw new SetupException(
          path
              + " cannot be written safely in sudoers, lsb.queues and systemd: use a path of"
              + " letters, digits, single blanks and _ . + @ -");
    }
  }

  private String quote(String path, String line) {
    return switch (this) {
      case QUEUES -> Shell.word(path);
      case SUDOERS -> path.replace(" ", "\\ ");
      case POLL_SERVICE, SAMPLE_SERVICE, SAMPLE_TIMER, AGENT_SERVICE ->
          line.startsWith("Exec") ? Shell.word(path) : path;
    };
  }
}
