package io.bhealth.logs;

import io.bhealth.model.Internal;
import java.util.List;

/**
 * One error in a job's output that names a peer. All of it is the user's text.
 *
 * @param peer each way in which the line names it, at least one
 * @param host where the line says that it was written; empty if it does not
 * @param process tells that host's ranks apart; empty if the line does not
 */
@Internal
public record Mention(List<PeerAddress> peer, Complaint complaint, String host, String process) {

  /** What went wrong, the most telling first. */
  public enum Complaint {
    /** Retries ran out, or a connection timed out. */
    NO_ANSWER,
    OTHER,
    /** A request was thrown away after some earlier error. */
    FLUSHED
  }
}
