package io.bhealth.report.congestion;

import io.bhealth.congestion.Confidence;
import io.bhealth.congestion.Congestion;
import io.bhealth.congestion.Footprint;
import io.bhealth.congestion.Part;
import io.bhealth.congestion.PartJudge;
import io.bhealth.congestion.Tree;
import io.bhealth.judge.Dispatch;
import io.bhealth.judge.Span;
import io.bhealth.judge.SwitchPath;
import io.bhealth.model.fabric.FabricEnd;
import io.bhealth.store.CongestionWindows;
import io.bhealth.store.Tables;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A job's part in the trees that the poller has found.
 *
 * @param involvements one for each root and role; those that it fed first, and then the surest
 * @param cut whether the earlier part of a long, congested job was left out
 */
public record JobCongestion(List<Involvement> involvements, boolean cut) {
  /** The surest of the windows in which a job had one role at one root, and how many there were. */
  public record Involvement(Congestion window, Tree tree, Part part, int windows) {
    Involvement and(Involvement other) {
      Involvement surer = other.part.confidence().compareTo(part.confidence()) < 0 ? other : this;
      return new Involvement(surer.window, surer.tree, surer.part, windows + other.windows);
    }
  }

  /** The first of those that are better than a guess. */
  public Optional<Involvement> main() {
    return involvements.stream()
        .filter(one -> one.part().confidence() != Confidence.LOW)
        .findFirst();
  }

  private record Key(FabricEnd root, Part.Role role) {}

  public static JobCongestion of(Tables tables, Dispatch dispatch, SwitchPath path) {
    CongestionWindows stored = tables.congestion();
    CongestionWindows.Troubled troubled = stored.withTrees(Span.of(dispatch.runs()));
    if (troubled.windows().isEmpty()) {
      return new JobCongestion(List.of(), false);
    }
    Footprint job = Footprints.of(tables, dispatch, path);
    Map<FabricEnd, Boolean> jobHosts = new HashMap<>();
    Map<Key, Involvement> found = new LinkedHashMap<>();
    for (Congestion window : troubled.windows()) {
      for (Tree tree : window.trees()) {
        PartJudge.judge(
                window, tree, job, port -> jobHosts.computeIfAbsent(port, stored::leadsToJobHost))
            .ifPresent(
                part ->
                    found.merge(
                        new Key(tree.root().from().port(), part.role()),
                        new Involvement(window, tree, part, 1),
                        Involvement::and));
      }
    }
    return new JobCongestion(
        found.values().stream()
            .sorted(
                Comparator.comparing((Involvement one) -> one.part().role())
                    .thenComparing(one -> one.part().confidence()))
            .toList(),
        troubled.cut());
  }
}
