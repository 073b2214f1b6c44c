package io.bhealth.cli;

import io.bhealth.config.LiveConfig;
import io.bhealth.exec.Timebox;
import io.bhealth.host.Deadline;
import io.bhealth.lsf.LsfCommands;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Who sees every job: root, the poller's account, LSF's administrators and {@code delivery.admins}.
 */
final class Administrators {
  private static final Logger LOG = LoggerFactory.getLogger(Administrators.class);
  private static final Duration STANDS = Duration.ofMinutes(1);
  private static final Duration PATIENCE = Duration.ofSeconds(3);

  private final LiveConfig live;
  private final LsfCommands lsf;
  private final Timebox calls = new Timebox("LSF", 1);
  private Deadline askAgain = Deadline.after(Duration.ZERO);
  private volatile List<String> ofLsf = List.of();

  Administrators(LiveConfig live, LsfCommands lsf) {
    this.live = live;
    this.lsf = lsf;
  }

  /** While LSF does not answer, its last word stands. */
  synchronized boolean include(String user) {
    if (user.equals("root")
        || user.equals(System.getProperty("user.name"))
        || live.get().delivery().admins().contains(user)) {
      return true;
    }
    if (askAgain.left().isZero()) {
      try {
        calls.call(PATIENCE, () -> ofLsf = lsf.administrators());
      } catch (IOException e) {
        LOG.debug("cannot learn LSF's administrators", e);
      }
      askAgain = Deadline.after(STANDS);
    }
    return ofLsf.contains(user);
  }
}
