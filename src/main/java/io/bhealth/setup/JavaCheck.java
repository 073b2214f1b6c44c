package io.bhealth.setup;

import io.bhealth.exec.Outcome;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Checks the Java that hooks find. They ignore JAVA_HOME and PATH, which a job's owner sets. */
final class JavaCheck {
  private static final int OLDEST = 17;
  private static final Pattern VERSION = Pattern.compile("version \"(?:1\\.)?(\\d{1,3})");

  private JavaCheck() {}

  static Result forHooks(Site site) {
    Path home = site.machine().home();
    String remedy =
        "install Java 17 or later, then with JAVA_HOME set to it run "
            + Shell.word(home.resolve("libexec/bhealth-archive"));
    Optional<Path> java =
        Stream.of(
                home.resolve("lib"),
                Path.of("/usr/bin"),
                Path.of("/bin"),
                Path.of("/usr/local/bin"))
            .map(directory -> directory.resolve("java"))
            .filter(Machine::isProgram)
            .findFirst();
    if (java.isEmpty()) {
      return Result.fail("the hooks find no Java in /usr/bin or /usr/local/bin", remedy);
    }
    Outcome outcome = site.run(List.of(java.get().toString(), "-version"));
    Matcher version =
        VERSION.matcher(outcome instanceof Outcome.Exited exited ? exited.stderr() : "");
    if (!version.find()) {
      return Result.fail(java.get() + " does not start: " + outcome.describe(), remedy);
    }
    String message = "the hooks use " + java.get() + ", which is Java " + version.group(1);
    return Integer.parseInt(version.group(1)) < OLDEST
        ? Result.fail(message, remedy)
        : Result.ok(message);
  }
}
