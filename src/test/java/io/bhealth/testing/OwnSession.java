package io.bhealth.testing;

import java.util.List;
import java.util.stream.Stream;

/**
 * For a process that a test will freeze. When a process group with a stopped member is orphaned, as
 * when the shell that started the tests ends, the kernel sends the whole group SIGHUP and SIGCONT.
 */
public final class OwnSession {
  private OwnSession() {}

  /** The same command and process id, outside the tests' group and session. */
  public static List<String> of(List<String> command) {
    return Stream.concat(Stream.of(Requires.program("setsid").toString()), command.stream())
        .toList();
  }
}
