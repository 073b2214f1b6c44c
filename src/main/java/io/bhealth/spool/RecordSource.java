package io.bhealth.spool;

import io.bhealth.model.Internal;
import java.io.IOException;
import java.util.List;
import java.util.Set;

/**
 * Where the poller's records come from. A record stays with its sender until it is removed here.
 */
@Internal
public interface RecordSource {
  /** With {@code hurried}, what may close a host goes ahead of a backlog. */
  Batch read(int max, boolean hurried) throws IOException;

  /** For a genuine record of the last batch that cannot be stored. */
  Rejection setAside(Delivery delivery, String reason);

  /** Ends the last batch, whose other records are safely stored. Says why each that stays does. */
  List<IOException> removeAll(List<Delivery> deliveries);

  /** For when the last batch could not be stored. */
  void startOver();

  /** Reads what waits of these hosts before the rest. */
  default void hurry(Set<String> hosts) {}
}
