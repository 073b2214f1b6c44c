package io.bhealth.lsf;

import com.fasterxml.jackson.jr.ob.JSON;
import io.bhealth.exec.Outcome;
import java.io.IOException;
import java.util.List;
import java.util.Map;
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

  /** Lines such as "Cannot connect to LSF. Please wait ..." may come before the document. */
  Map<String, Object> json() throws IOException {
    if (!stdout.contains("{")) {
      throw new IOException("no JSON");
    }
    // The reader's default refuses a repeated key, which is how an unescaped name would forge a
    // field.
    return JSON.std.mapFrom(stdout.substring(stdout.indexOf('{')));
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

  /**
   * The status alone says little: 255 is also "one of these is unknown", and 254 "there are none".
   */
  Reply orThrowUnlessAbsent(boolean saysJobsAreAbsent) throws LsfException {
    return status >= 254 && saysJobsAreAbsent ? this : orThrow();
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
