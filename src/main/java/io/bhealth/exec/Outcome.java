package io.bhealth.exec;

/** How a command ended. */
public sealed interface Outcome {
  /** It ran to its end, with whatever status. */
  record Exited(int status, String stdout, String stderr) implements Outcome {}

  /** It did not start, or was killed for passing its deadline or its output limit. */
  record Failed(String reason, boolean mayHaveRun) implements Outcome {
    public Failed(String reason) {
      this(reason, true);
    }
  }

  default boolean succeeded() {
    return this instanceof Exited exited && exited.status() == 0;
  }

  /** One line for a message: why it failed, or its status and the last thing that it said. */
  default String describe() {
    if (this instanceof Exited exited) {
      String said = (exited.stderr().isBlank() ? exited.stdout() : exited.stderr()).strip();
      return "exit "
          + exited.status()
          + (said.isEmpty() ? "" : ": " + said.substring(said.lastIndexOf('\n') + 1));
    }
    return ((Failed) this).reason();
  }
}
