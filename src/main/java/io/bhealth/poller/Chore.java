package io.bhealth.poller;

import io.bhealth.lsf.LsfException;
import java.io.IOException;
import java.time.Duration;

/**
 * A task with no schedule.
 *
 * @deprecated The poller runs {@link Task}s.
 */
@Deprecated
public final class Chore {
  /** The work itself. */
  public interface Work {
    void run() throws IOException, LsfException;
  }

  private final Task task;

  public Chore(String name, Work work) {
    this.task = new Task(name, Duration.ZERO, work::run);
  }

  /** Says whether it worked. */
  public boolean attempt() {
    return task.attempt();
  }
}
