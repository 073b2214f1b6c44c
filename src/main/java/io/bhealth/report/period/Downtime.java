package io.bhealth.report.period;

import io.bhealth.closing.ClosureSpan;
import io.bhealth.model.Internal;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The host-hours of some closures within a period.
 *
 * @param closures those that stood at any time in it
 */
@Internal
public record Downtime(double hostHours, int closures, int hosts) {
  /**
   * The total, and its parts by cause, the largest first. Closures whose end is not on record are
   * in neither.
   */
  public record ByCause(Downtime total, Map<String, Downtime> causes, int endUnknown) {
    static ByCause of(List<ClosureSpan> spans, Period period) {
      Map<String, Downtime> causes = new LinkedHashMap<>();
      spans.stream()
          .collect(Collectors.groupingBy(ClosureSpan::cause, TreeMap::new, Collectors.toList()))
          .entrySet()
          .stream()
          .map(cause -> Map.entry(cause.getKey(), Downtime.of(cause.getValue(), period)))
          .filter(cause -> cause.getValue().closures() > 0)
          .sorted(Comparator.comparingDouble(cause -> -cause.getValue().hostHours()))
          .forEachOrdered(cause -> causes.put(cause.getKey(), cause.getValue()));
      return new ByCause(
          Downtime.of(spans, period),
          causes,
          (int)
              spans.stream()
                  .filter(span -> span.hasUnknownEnd() && period.meets(span.start(), endOf(span)))
                  .count());
    }

    /** Null if any closure's hours are unknown. */
    public @Nullable Double wholeHours() {
      return endUnknown > 0 ? null : total.hostHours();
    }

    /** Those of the closures whose end is on record; null if there are only others. */
    public @Nullable Double knownHours() {
      return total.closures() == 0 && endUnknown > 0 ? null : total.hostHours();
    }

    public boolean isEmpty() {
      return total.closures() == 0 && endUnknown == 0;
    }
  }

  static Downtime of(List<ClosureSpan> spans, Period period) {
    List<ClosureSpan> within = spans.stream().filter(span -> counts(span, period)).toList();
    return new Downtime(
        within.stream().mapToDouble(span -> period.hoursOf(span.start(), endOf(span))).sum(),
        within.size(),
        (int) within.stream().map(ClosureSpan::host).distinct().count());
  }

  static boolean counts(ClosureSpan span, Period period) {
    return !span.hasUnknownEnd() && period.meets(span.start(), endOf(span));
  }

  private static @Nullable Instant endOf(ClosureSpan span) {
    ClosureSpan.End end = span.end();
    return end == null ? null : end.time();
  }
}
