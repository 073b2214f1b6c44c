package io.bhealth.report.timeline;

import io.bhealth.model.Counter;
import io.bhealth.model.Finding;
import io.bhealth.model.Internal;
import io.bhealth.store.JobSummary;
import io.bhealth.store.Surroundings;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a job's hosts did around its time. Each series has a value for each step, null if unknown.
 *
 * @param errors how far each sort of counter rose on all hosts. A rise is spread evenly between its
 *     two readings
 * @param traced the hosts whose samples were read for the load, and for the gaps
 * @param meanLoad over the links of the traced hosts
 * @param swept findings from sweeps, which have windows of their own
 */
public record Timeline(
    Steps steps,
    Instant start,
    Instant end,
    boolean running,
    Map<Sort, List<@Nullable Double>> errors,
    List<String> traced,
    List<@Nullable Double> meanLoad,
    List<@Nullable Double> peakLoad,
    List<Surroundings.Change> linkChanges,
    boolean moreLinkChanges,
    List<Finding> swept,
    List<Neighbour> neighbours,
    boolean moreNeighbours) {

  @Internal
  public Timeline withoutNeighbours() {
    return new Timeline(
        steps,
        start,
        end,
        running,
        errors,
        traced,
        meanLoad,
        peakLoad,
        linkChanges,
        moreLinkChanges,
        swept,
        List.of(),
        false);
  }

  /** Error counters, by where they point. */
  public enum Sort {
    PHYSICAL,
    DISCARDS,
    OTHER;

    static Sort of(String counter) {
      return switch (Counter.roleOf(counter)) {
        case PHYSICAL, FLAP -> PHYSICAL;
        case DISCARD -> DISCARDS;
        default -> OTHER;
      };
    }
  }

  /** How another job's time on a host lies to this one's. */
  public enum Relation {
    BEFORE,
    SHARING,
    AFTER
  }

  /** Another job, and on how many of this one's hosts it stands so. */
  public record Neighbour(JobSummary job, Relation relation, int hosts) {}
}
