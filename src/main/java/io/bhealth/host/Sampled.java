package io.bhealth.host;

import io.bhealth.model.RunEvent;
import io.bhealth.model.Sample;
import java.util.Optional;

/**
 * What came of a sample.
 *
 * @param sample if it was not recorded, its sequence is that of the newest record; a hook that asks
 *     again gets no ports
 * @param recorded false if it had no news
 * @param delivered whether every record so far has reached the poller or the spool
 */
public record Sampled(Sample sample, boolean recorded, boolean delivered) {
  /** Why the gate turned the job away, if it did. */
  public Optional<String> refusal() {
    return sample.event() instanceof RunEvent.Refused refused
        ? Optional.of(refused.reason())
        : Optional.empty();
  }
}
