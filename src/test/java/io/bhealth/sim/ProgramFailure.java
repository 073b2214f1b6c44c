package io.bhealth.sim;

import io.bhealth.exec.Outcome;

/** The ways in which {@code mlxlink} and {@code ethtool} give no reading. */
public enum ProgramFailure {
  REFUSES,
  HANGS,
  PRINTS_SOMETHING_ELSE;

  public Outcome outcome() {
    return switch (this) {
      case REFUSES ->
          new Outcome.Exited(1, "\u001b[31m \n\u001b[0m \n", "-E- Failed to open device\n");
      case HANGS -> new Outcome.Failed("killed after 9 s");
      case PRINTS_SOMETHING_ELSE ->
          new Outcome.Exited(0, "{\"result\": {\"output\": \"N/A\"}}\n", "");
    };
  }
}
