package io.bhealth.judge;

import io.bhealth.model.Internal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What LSF has said of a job's hosts besides its last answer, which names only the latest
 * dispatch's.
 *
 * @param awaited whether LSF has yet to be asked about the latest run
 * @param unhooked the hosts that it named and that had no hooks, by the start of their dispatch
 * @param lastRunning when it last showed the job holding its hosts
 * @param heldUntil the same for the earlier tries' runs that have no end, by their start
 * @param over when it first showed that it did not
 */
@Internal
public record Naming(
    boolean awaited,
    Map<Instant, List<String>> unhooked,
    @Nullable Instant lastRunning,
    Map<Instant, Instant> heldUntil,
    @Nullable Instant over) {
  public static final Naming NONE = new Naming(false, Map.of(), null, Map.of(), null);
}
