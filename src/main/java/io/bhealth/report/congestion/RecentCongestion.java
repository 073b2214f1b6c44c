package io.bhealth.report.congestion;

import io.bhealth.congestion.Congestion;
import io.bhealth.model.Internal;
import io.bhealth.store.Tables;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/**
 * The last hour's roots, and what it means if there are none.
 *
 * @param calm the hour's windows that have no tree, oldest first
 */
@Internal
public record RecentCongestion(List<RecentRoot> roots, List<Congestion> calm) {
  /** How much of the fabric's waiting the hour's windows measured. */
  public enum Extent {
    NONE,
    PARTIAL,
    WHOLE
  }

  public static RecentCongestion of(Tables tables, Instant now) {
    return new RecentCongestion(
        RecentRoot.list(tables, now),
        tables
            .congestion()
            .calmSince(now.minus(RecentRoot.PERIOD), CongestionReport.Bounds.PAGE.windows()));
  }

  public Extent extent() {
    List<Congestion> windows =
        Stream.concat(calm.stream(), roots.stream().map(RecentRoot::window)).toList();
    if (windows.isEmpty()) {
      return Extent.NONE;
    }
    return windows.stream().anyMatch(window -> window.partial() || window.unmeasured() > 0)
        ? Extent.PARTIAL
        : Extent.WHOLE;
  }

  /** Each window in which a root showed is a tree in the whole report. */
  public int treeCount() {
    return roots.stream().mapToInt(RecentRoot::windows).sum();
  }
}
