package io.bhealth.exec;

/** Runs a command, and returns by its deadline whatever the child does. */
public interface Runner {
  Outcome run(Command command);
}
