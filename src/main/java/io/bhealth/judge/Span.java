package io.bhealth.judge;

import io.bhealth.model.Internal;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/** When a job held its hosts, by their clocks. One that still runs has no end yet. */
public record Span(Instant start, Instant end) {
  @Internal public static final Instant OPEN = Instant.ofEpochMilli(Long.MAX_VALUE);

  /** From the first start to the last end of at least one run. */
  public static Span of(List<HostRun> runs) {
    return new Span(
        Collections.min(runs.stream().map(HostRun::start).toList()),
        Collections.max(
            runs.stream()
                .map(run -> run.state() == HostRun.State.RUNNING ? OPEN : run.end())
                .toList()));
  }

  public boolean overlaps(Instant from, Instant to) {
    return to.isAfter(start) && from.isBefore(end);
  }

  public boolean contains(Instant time) {
    return !time.isBefore(start) && !time.isAfter(end);
  }

  @Internal
  public boolean isOpen() {
    return end.equals(OPEN);
  }
}
