package io.bhealth.exec;

import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * A program and its arguments, which reach it as they are: no shell is involved.
 *
 * @param environment the child's whole environment
 * @param input written to its stdin, which is then closed
 */
public record Command(
    List<String> arguments, Map<String, String> environment, String input, Duration deadline) {
  /** A command with this process's environment and an empty stdin. */
  public static Command of(List<String> arguments, Duration deadline) {
    return new Command(List.copyOf(arguments), System.getenv(), "", deadline);
  }

  public Command withEnvironment(Map<String, String> newEnvironment) {
    return new Command(arguments, newEnvironment, input, deadline);
  }

  public Command withInput(String newInput) {
    return new Command(arguments, environment, newInput, deadline);
  }
}
