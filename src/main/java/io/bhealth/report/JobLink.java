package io.bhealth.report;

import io.bhealth.judge.HostRun;
import io.bhealth.judge.LinkJudge;
import io.bhealth.model.Internal;
import io.bhealth.model.Link;
import io.bhealth.model.PortWindow;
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
}
