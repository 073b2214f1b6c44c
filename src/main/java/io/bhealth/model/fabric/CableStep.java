package io.bhealth.model.fabric;

import io.bhealth.model.Counter;
import io.bhealth.model.Delta;
import io.bhealth.model.Expectation;
import io.bhealth.model.Internal;
import io.bhealth.model.Link;
import io.bhealth.model.Traffic;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one end of a cable did between two sweeps.
 *
 * @param host null between switches, and for an adapter in no known host
 * @param link as the later sweep saw it, and as it has been since {@code linkSince}
 * @param expected null at the end that does not speak for the link: a cable's state is told once
 * @param usualRateGbps the rate of its like links, if it is slower and nothing else says what it
 *     should be
 * @param restartedAfter on a host's cable whose switch has restarted, when the link was last seen
 *     up before that
 */
public record CableStep(
    Cable cable,
    @Nullable HostEnd host,
    Instant from,
    Instant to,
    Link link,
    Instant linkSince,
    @Nullable Expectation expected,
    @Nullable Double usualRateGbps,
    Map<String, Delta> deltas,
    @Nullable Instant restartedAfter) {

  public @Nullable Double load() {
    return Traffic.of(deltas).load(link.rateGbps(), Duration.between(from, to));
  }

  /** Whether the link was down at some time in the step, as it is when a host reboots. */
  public boolean wentDown() {
    return link.state().isDown()
        || deltas.getOrDefault(Counter.LINK_DOWNED, Delta.UNKNOWN).amount() > 0;
  }

  @Internal
  public CableStep leadingTo(HostEnd end) {
    return new CableStep(
        cable, end, from, to, link, linkSince, expected, usualRateGbps, deltas, restartedAfter);
  }

  /** The step without the comparison to like links. */
  public CableStep withoutPeers() {
    return new CableStep(
        cable, host, from, to, link, linkSince, expected, null, deltas, restartedAfter);
  }
}
