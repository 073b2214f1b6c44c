package io.bhealth.report;

import io.bhealth.judge.HostRun;
import io.bhealth.judge.LinkJudge;
import io.bhealth.model.Counter;
import io.bhealth.model.Delta;
import io.bhealth.model.Internal;
import io.bhealth.model.Link;
import io.bhealth.model.PortWindow;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One port during one run. */
public record JobLink(HostRun run, PortWindow port) {
  /** The worst that the link was in any sample of the run. */
  public Link link() {
    return port.status().link();
  }

  public @Nullable Double load() {
    return port.load(run.length());
  }

  /** {@code n01 mlx5_0/1}. */
  public String place() {
    return run.host() + " " + port.name();
  }

  /** Whether it was down, or slower than expected. */
  @Internal
  public boolean fallsShort() {
    return LinkJudge.shortfall(link(), port.status().expected()).isPresent();
  }

  /**
   * How long it waited to send, taking a tick for the time of eight bytes as on a Quantum switch.
   */
  @Internal
  public Optional<Duration> stall() {
    long ticks = port.deltas().getOrDefault(Counter.XMIT_WAIT, Delta.UNKNOWN).amount();
    return Optional.ofNullable(link().rateGbps())
        .map(gbps -> Duration.ofNanos(Math.round(ticks * 64.0 / gbps)));
  }
}
