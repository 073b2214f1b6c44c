package io.bhealth.report.congestion;

import io.bhealth.congestion.Congestion;
import io.bhealth.congestion.Tree;
import io.bhealth.judge.Span;
import io.bhealth.model.fabric.FabricEnd;
import io.bhealth.store.Tables;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A root's latest tree, and how many windows have shown that root. */
public record RecentRoot(Congestion window, Tree tree, int windows) {
  public static final Duration PERIOD = Duration.ofHours(1);

  /** Those of the last hour that the poller has found, latest first. It reads no sweep or job. */
  public static List<RecentRoot> list(Tables tables, Instant now) {
    Map<FabricEnd, RecentRoot> roots = new LinkedHashMap<>();
    for (Congestion window :
        tables.congestion().withTrees(new Span(now.minus(PERIOD), now)).windows()) {
      for (Tree tree : window.trees()) {
        roots.merge(
            tree.root().from().port(),
            new RecentRoot(window, tree, 1),
            (latest, earlier) -> new RecentRoot(latest.window, latest.tree, latest.windows + 1));
      }
    }
    return List.copyOf(roots.values());
  }
}
