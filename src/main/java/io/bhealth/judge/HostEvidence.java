package io.bhealth.judge;

import io.bhealth.model.Internal;
import io.bhealth.model.LinkChange;
import io.bhealth.model.PastNames;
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
 * @param rises at least those that can still add to a finding
 */
public record HostEvidence(
    Sample newest,
    Instant received,
    boolean prompt,
    List<Rise> rises,
    List<LinkChange> linkChanges,
    Spent spent,
    SwitchEnd switchEnd,
    @Internal SharedCauses shared) {
  /** Of a host that has been in no incident. */
  public HostEvidence(
      Sample newest,
      Instant received,
      boolean prompt,
      List<Rise> rises,
      List<LinkChange> linkChanges,
      Spent spent,
      SwitchEnd switchEnd) {
    this(newest, received, prompt, rises, linkChanges, spent, switchEnd, SharedCauses.NONE);
  }

  /** The same with each port under the name that it has in the newest sample. */
  @Internal
  public HostEvidence underTodaysNames() {
    PastNames names = new PastNames(newest.statuses());
    return !names.anyRenamed()
        ? this
        : new HostEvidence(
            newest,
            received,
            prompt,
            names.rises(rises),
            names.changes(linkChanges),
            spent,
            new SwitchEnd(
                names.steps(switchEnd.steps()), switchEnd.lastSweep(), switchEnd.bootKnownBy()),
            new SharedCauses(names.symptoms(shared.symptoms()), shared.incidents()));
  }

  /** The latest time at which the host is known to have been up, by the poller's clock. */
  public Instant heard() {
    return heard(newest.at().time(), received, prompt);
  }

  @Internal
  public static Instant heard(Instant sampled, Instant received, boolean prompt) {
    return !prompt && sampled.isBefore(received) ? sampled : received;
  }
}
