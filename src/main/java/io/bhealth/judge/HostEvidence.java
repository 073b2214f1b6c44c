package io.bhealth.judge;

import io.bhealth.model.LinkChange;
import io.bhealth.model.Rise;
import io.bhealth.model.Sample;
import io.bhealth.model.Spent;
import java.time.Instant;
import java.util.List;

/**
 * What is known about a host now.
 *
 * @param received when its newest sample reached the poller
 * @param prompt whether that sample is known to have come at once, however old its date
 * @param rises those of the last {@link CounterJudge#MEMORY}, and a little more
 */
public record HostEvidence(
    Sample newest,
    Instant received,
    boolean prompt,
    List<Rise> rises,
    List<LinkChange> linkChanges,
    Spent spent,
    SwitchEnd switchEnd) {

  /** The latest time at which the host is known to have been up, by the poller's clock. */
  public Instant heard() {
    return !prompt && newest.at().time().isBefore(received) ? newest.at().time() : received;
  }
}
