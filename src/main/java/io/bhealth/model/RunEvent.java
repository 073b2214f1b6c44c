package io.bhealth.model;

import org.jspecify.annotations.Nullable;

/** What a hook's sample meant for its job. */
public sealed interface RunEvent {
  RunRef run();

  /** Pre-exec opened a run. */
  record Started(RunRef run) implements RunEvent {}

  /** The gate turned the job away, and opened nothing. */
  record Refused(RunRef run, String reason) implements RunEvent {}

  /** Post-exec ran. There is no window if no open run matched. */
  record Ended(RunRef run, @Nullable RunWindow window) implements RunEvent {}
}
