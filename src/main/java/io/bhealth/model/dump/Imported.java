package io.bhealth.model.dump;

import io.bhealth.model.Finding;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What became of a dump.
 *
 * @param sweep the id of the sweep made from it, if any
 * @param portsWithRises how many adapter ports' congestion counters rose since the dump before
 */
public record Imported(
    Dump dump,
    Instant time,
    TimeSource timeSource,
    Fate fate,
    @Nullable Long sweep,
    long portsWithRises,
    List<Finding> findings) {

  /** Where a dump's time came from. */
  public enum TimeSource {
    GIVEN,
    HEADER,
    FILE
  }

  /** Whether it was stored. Its settings are audited either way. */
  public enum Fate {
    STORED,
    DUPLICATE,
    /** Rises are taken from one dump to the next, so none can be put in before a stored one. */
    OLDER
  }
}
