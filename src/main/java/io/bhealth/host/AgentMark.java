package io.bhealth.host;

import io.bhealth.config.HostConfig;
import io.bhealth.model.Internal;
import io.bhealth.model.Pulse;
import java.io.File;
import java.time.Instant;

/**
 * A file that the agent touches with each pulse. By it the timer learns that the agent has gone,
 * and tells the poller before that takes the host for silent.
 */
@Internal
public final class AgentMark {
  private final File file;

  public AgentMark(HostConfig host) {
    this.file = host.stateDir().resolve("agent.pulse").toFile();
  }

  public void touch() {
    StateDirectory.note(file.toPath(), new byte[0]);
  }

  /** True once, after the agent has missed a pulse. */
  public boolean removeIfStale(Instant now) {
    long touched = file.lastModified();
    return touched > 0
        && Math.abs(now.toEpochMilli() - touched) > Pulse.HANDED_OVER.plusSeconds(10).toMillis()
        && file.delete();
  }
}
