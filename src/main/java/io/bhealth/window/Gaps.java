package io.bhealth.window;

import io.bhealth.model.Count;
import io.bhealth.model.Internal;
import io.bhealth.model.Limits;
import io.bhealth.model.Moment;
import io.bhealth.model.PortName;
import io.bhealth.model.PortSample;
import io.bhealth.model.PortStatus;
import io.bhealth.model.Rise;
import io.bhealth.model.RunEvent;
import io.bhealth.model.RunRef;
import io.bhealth.model.SamePorts;
import io.bhealth.model.Sample;
import io.bhealth.model.Traffic;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Recovers the rises that no record lists: those that a host found too small to send, and those of
 * records that never arrived. The odometer only goes up, so whatever it gained between two records,
 * less what the later one reports itself, rose in between.
 */
public final class Gaps {
  /** Totals from further back than this, with no record to date them, are old totals. */
  private static final Duration LONGEST_UNSEEN_START = Duration.ofHours(1);

  private static final Limits DEFAULTS = Limits.defaults();

  private Gaps() {}

  /** The missing rises of the counters that have limits by default. */
  public static List<Rise> before(Sample sample, @Nullable Sample earlier) {
    return before(sample, earlier, DEFAULTS);
  }

  /**
   * The rises of counters with limits that are missing before a sample, given the nearest earlier
   * one of its epoch, if any.
   */
  @Internal
  public static List<Rise> before(Sample sample, @Nullable Sample earlier, Limits limits) {
    Moment from = earlier == null ? sample.epoch().start() : earlier.at();
    if (earlier == null && sample.at().since(from).compareTo(LONGEST_UNSEEN_START) > 0) {
      return List.of();
    }
    List<Rise> missing = new ArrayList<>();
    SamePorts same =
        new SamePorts(earlier == null ? List.of() : earlier.statuses(), sample.statuses());
    for (PortSample port : sample.ports()) {
      Map<String, Count> start = earlier == null ? Map.of() : totalsIn(earlier, port.name(), same);
      port.odometer()
          .forEach(
              (counter, count) -> {
                Count before = start.get(counter);
                // A counter that the earlier record left out may have had a total already.
                if (count.total() == 0
                    || !limits.counters().containsKey(counter)
                    || (before == null && earlier != null)) {
                  return;
                }
                List<Rise> reported = reported(sample, port.name(), counter);
                long amount =
                    count.total()
                        - (before == null ? 0 : before.total())
                        - reported.stream().mapToLong(Rise::amount).sum();
                if (amount > 0) {
                  boolean lowerBound = count.doubts() > (before == null ? 0 : before.doubts());
                  Double load =
                      Traffic.of(OpenRun.deltas(start, port.odometer()))
                          .load(port.status().link().rateGbps(), sample.at().since(from));
                  missing.add(
                      new Rise(
                          port.name(),
                          counter,
                          amount,
                          lowerBound,
                          from,
                          end(from, sample, reported),
                          load,
                          openThroughout(sample, earlier)));
                }
              });
    }
    return missing;
  }

  /** None if the name was another port's: an earlier release leaves the totals with the name. */
  private static Map<String, Count> totalsIn(Sample earlier, PortName name, SamePorts same) {
    PortStatus was = same.earlier(name);
    return was == null || (!was.name().equals(name) && earlier.port(name).isPresent())
        ? Map.of()
        : earlier.port(was.name()).map(PortSample::odometer).orElse(Map.of());
  }

  private static List<Rise> reported(Sample sample, PortName port, String counter) {
    return sample.rises().stream()
        .filter(rise -> rise.port().equals(port) && rise.counter().equals(counter))
        .toList();
  }

  /** What the record's own last step does not account for came before that step. */
  private static Moment end(Moment from, Sample sample, List<Rise> reported) {
    return reported.stream()
        .map(Rise::from)
        .filter(step -> step.since(from).compareTo(Duration.ZERO) > 0)
        .findFirst()
        .orElse(sample.at());
  }

  /** Runs begin and end only with a record, so with none lost, all that were open stayed so. */
  private static List<RunRef> openThroughout(Sample sample, @Nullable Sample earlier) {
    RunRef ended = sample.event() instanceof RunEvent.Ended end ? end.run() : null;
    return earlier == null
        ? List.of()
        : earlier.openRuns().stream()
            .filter(
                run ->
                    sample.sequence() == earlier.sequence() + 1
                        || run.equals(ended)
                        || sample.openRuns().contains(run))
            .toList();
  }
}
