package io.bhealth.judge.suspects;

import java.time.Instant;

/**
 * A job whose latest dispatch ran on some host.
 *
 * @param width its class by number of hosts, since wide jobs fail more often
 * @param slots on all its hosts; 0 if LSF has named none
 */
public record HostJob(
    long key, String owner, int width, Outcome outcome, Instant start, Instant end, int slots) {
  /** How LSF says that it ended. */
  public enum Outcome {
    DONE,
    EXIT,
    UNKNOWN
  }

  /** Jobs that are expected to fail equally often. */
  public record Sort(String owner, int width) {}

  public Sort sort() {
    return new Sort(owner, width);
  }

  public boolean exited() {
    return outcome == Outcome.EXIT;
  }
}
