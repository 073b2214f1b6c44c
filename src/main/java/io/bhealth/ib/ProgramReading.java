package io.bhealth.ib;

import io.bhealth.model.CableId;
import io.bhealth.model.Internal;
import io.bhealth.model.Observation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What programs told of one port. What they did not tell is left out.
 *
 * @param counters raw, for the port's odometer
 * @param totals by the signal that is their rate
 */
@Internal
public record ProgramReading(
    Map<String, Long> counters,
    Map<String, Total> totals,
    List<Observation> gauges,
    @Nullable CableId cable) {
  public static final ProgramReading NOTHING =
      new ProgramReading(Map.of(), Map.of(), List.of(), null);

  /** The line carries this much more than the link's rate, for its coding and correction. */
  private static final double OVERHEAD = 1.0625;

  /**
   * A count of which only the pace matters.
   *
   * @param age how long it has been counting; null if the program does not say
   * @param whole what a second would add to it at a rate of 1
   */
  public record Total(long count, @Nullable Duration age, double whole) {
    /** An idle link sends as many bits as a busy one. */
    static Total ofBits(long errors, @Nullable Duration age, double rateGbps) {
      return new Total(errors, age, rateGbps * 1e9 * OVERHEAD);
    }
  }

  /** Where both tell of one thing, this one counts. */
  public ProgramReading and(ProgramReading other) {
    Map<String, Long> allCounters = new TreeMap<>(other.counters);
    allCounters.putAll(counters);
    Map<String, Total> allTotals = new TreeMap<>(other.totals);
    allTotals.putAll(totals);
    List<Observation> allGauges = new ArrayList<>(gauges);
    allGauges.addAll(other.gauges);
    return new ProgramReading(
        allCounters, allTotals, allGauges, cable != null ? cable : other.cable);
  }
}
