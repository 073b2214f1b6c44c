package io.bhealth.lsf;

import io.bhealth.exec.Outcome;
import java.util.List;
import java.util.regex.Pattern;

/**
 * What a command that ran to its end said.
 *
 * @param command its name, for messages
 */
record Reply(String command, int status, String stdout, String stderr) {
  private static final Pattern REJECTION =
      Pattern.compile(
          "(?im)(invalid|illegal|unknown|unrecognized) option|^\\s*usage\\b|not a valid field name");
  private static final Pattern WAITING = Pattern.compile("(?i)still trying|please wait");
  private static final int MAX_QUOTED = 300;

  /** Stdout, split at line feeds only: any other separator may be part of a job's name. */
  List<String> lines() {
    return List.of(stdout.split("\r?\n", -1));
  }

  /** The lines of stderr, without those that LSF prints while it retries. */
  List<String> complaints() {
    return stderr.lines().filter(line -> !line.isBlank() && !WAITING.matcher(line).find()).toList();
  }

  /** Whether this LSF does not know one of the flags. */
  boolean rejectsArguments() {
    return status != 0 && REJECTION.matcher(stderr.isBlank() ? stdout : stderr).find();
  }

  boolean says(String words) {
    return stderr.contains(words) || stdout.contains(words);
  }

  Reply orThrow() throws LsfException {
    if (status != 0) {
      throw failure();
    }
    return this;
  }

  LsfException failure() {
    return new LsfException(command + " failed: " + summary(), says("User permission denied"));
  }

  LsfException lacks(String expected) {
    return new LsfException(command + " gave no " + expected + " (" + summary() + ")");
  }

  private String summary() {
    String said = new Outcome.Exited(status, stdout, stderr).describe();
    return said.substring(0, Math.min(said.length(), MAX_QUOTED));
  }
}
