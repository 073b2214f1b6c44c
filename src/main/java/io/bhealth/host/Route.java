package io.bhealth.host;

import io.bhealth.model.Notice;
import io.bhealth.model.Pulse;
import io.bhealth.spool.SiteKey;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** One way between a host and the poller. Every call returns by its deadline. */
interface Route {
  /** What every call needs. The key is read anew each time, since it may be replaced. */
  record Sender(String host, SiteKey key, boolean urgent, Consumer<String> warnings) {}

  /**
   * Sends records in their order, and removes each that has arrived. Returns whether all were
   * tried: a backlog goes in instalments, so that no job waits long for it.
   */
  boolean send(Sender sender, Outbox outbox, List<String> names, Deadline deadline)
      throws IOException;

  void send(Sender sender, Pulse pulse, Deadline deadline) throws IOException;

  /** The poller's notice, of whatever age, if there is a genuine one. */
  Optional<Notice> notice(Sender sender, Deadline deadline) throws IOException;
}
