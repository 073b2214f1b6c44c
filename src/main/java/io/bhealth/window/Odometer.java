package io.bhealth.window;

import io.bhealth.model.Count;
import io.bhealth.model.Delta;
import io.bhealth.model.Internal;
import io.bhealth.model.Limits;
import io.bhealth.model.Moment;
import io.bhealth.model.PortName;
import io.bhealth.model.PortSample;
import io.bhealth.model.PortStatus;
import io.bhealth.model.ResetScope;
import io.bhealth.model.Rise;
import io.bhealth.model.RunRef;
import io.bhealth.model.Traffic;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A host's running totals within one epoch. They start at 0, and hold through resets, wraps and
 * ports that go missing. A step that may have missed part of a rise raises the counter's doubts.
 *
 * @param at when the ports were last looked at
 */
public record Odometer(Moment at, Map<PortName, PortOdometer> ports) {
  public static Odometer startingAt(Moment start) {
    return new Odometer(start, Map.of());
  }

  /**
   * Takes in a sample. A counter's first reading is only its baseline.
   *
   * @param sequence that of the newest record before this sample
   * @param unread the devices that are there, but did not list their ports
   */
  public Odometer advance(Moment now, long sequence, List<Reading> readings, Set<String> unread) {
    Map<PortName, PortOdometer> next = new TreeMap<>();
    for (Reading reading : readings) {
      PortOdometer port = port(reading.name());
      next.put(reading.name(), port.advance(reading, mark(port, sequence), now, null));
    }
    ports.forEach(
        (name, port) -> {
          if (!next.containsKey(name)) {
            next.put(name, port.unread(mark(port, sequence), !unread.contains(name.device())));
          }
        });
    return new Odometer(now, next);
  }

  /**
   * Marks a reset as pending. Unless {@link #afterReset} follows, the next rise is a lower bound.
   */
  public Odometer beforeReset(PortName name) {
    return beforeReset(name, ResetScope.ERRORS_AND_WAIT);
  }

  @Internal
  public Odometer beforeReset(PortName name, ResetScope scope) {
    return with(name, port(name).aboutToBeReset(scope));
  }

  /** Takes in the reading that follows our own reset. It belongs to the same sample. */
  public Odometer afterReset(Reading reading, long sequence, boolean succeeded) {
    return afterReset(reading, sequence, ResetScope.ERRORS_AND_WAIT, succeeded);
  }

  @Internal
  public Odometer afterReset(Reading reading, long sequence, ResetScope scope, boolean succeeded) {
    PortOdometer port = port(reading.name());
    PortOdometer.OwnReset own = new PortOdometer.OwnReset(scope, succeeded);
    return with(reading.name(), port.advance(reading, mark(port, sequence), at, own));
  }

  /** The ports with their totals, of only the counters that are measured today. */
  public List<PortSample> sample(List<PortStatus> statuses, Predicate<String> measured) {
    List<PortSample> samples = new ArrayList<>();
    for (PortStatus status : statuses) {
      Map<String, Count> counts = new TreeMap<>();
      for (Map.Entry<String, Register> entry : port(status.name()).registers().entrySet()) {
        if (measured.test(entry.getKey())) {
          counts.put(entry.getKey(), entry.getValue().count());
        }
      }
      samples.add(new PortSample(status, counts));
    }
    return samples;
  }

  /** The rises of the counters that have limits by default. */
  public List<Rise> risesSince(
      Odometer earlier, long sequence, List<PortStatus> statuses, List<RunRef> open) {
    return risesSince(earlier, sequence, statuses, open, Limits.defaults());
  }

  /**
   * The counters with limits that rose since the sample before, each from its own last reading.
   *
   * @param sequence that of the newest record before this sample
   * @param open the runs open since the sample before
   */
  @Internal
  public List<Rise> risesSince(
      Odometer earlier,
      long sequence,
      List<PortStatus> statuses,
      List<RunRef> open,
      Limits limits) {
    List<Rise> rises = new ArrayList<>();
    for (PortStatus status : statuses) {
      PortOdometer then = earlier.port(status.name());
      PortOdometer now = port(status.name());
      int first = rises.size();
      for (Map.Entry<String, Register> entry : now.registers().entrySet()) {
        Register before = then.registers().getOrDefault(entry.getKey(), Register.NEW);
        Count after = entry.getValue().count();
        long amount = after.total() - before.count().total();
        if (amount > 0 && limits.counters().containsKey(entry.getKey())) {
          Mark from = Objects.requireNonNullElse(before.lastRead(), earlier.mark(then, sequence));
          Traffic traffic = Traffic.of(OpenRun.deltas(from.traffic(), now.traffic()));
          rises.add(
              new Rise(
                  status.name(),
                  entry.getKey(),
                  amount,
                  after.doubts() > before.count().doubts(),
                  from.at(),
                  at,
                  traffic.load(rate(status), at.since(from.at())),
                  open.stream().filter(run -> run.sequence() <= from.sequence()).toList()));
        }
      }
      if (rises.size() > first + 1) {
        rises
            .subList(first, rises.size())
            .sort((one, other) -> one.counter().compareTo(other.counter()));
      }
    }
    return rises;
  }

  /** A link that has just gone down carried its traffic at the rate that it used to have. */
  private static @Nullable Double rate(PortStatus port) {
    Double rate = port.link().rateGbps();
    return rate != null || port.best() == null ? rate : port.best().rateGbps();
  }

  /** What all its ports have sent and received. */
  @Internal
  public long bytesMoved() {
    long bytes = 0;
    for (PortName port : ports.keySet()) {
      bytes += bytesMoved(port);
    }
    return bytes;
  }

  @Internal
  public long bytesMoved(PortName name) {
    Map<String, Delta> totals = new HashMap<>();
    port(name)
        .traffic()
        .forEach((counter, count) -> totals.put(counter, Delta.of(count.total(), false)));
    Traffic traffic = Traffic.of(totals);
    return traffic.xmitBytes().amount() + traffic.rcvBytes().amount();
  }

  @Internal
  public long total(PortName name, String counter) {
    return port(name).registers().getOrDefault(counter, Register.NEW).count().total();
  }

  private Mark mark(PortOdometer port, long sequence) {
    return new Mark(at, sequence, port.traffic());
  }

  private PortOdometer port(PortName name) {
    return ports.getOrDefault(name, PortOdometer.NEW);
  }

  private Odometer with(PortName name, PortOdometer port) {
    Map<PortName, PortOdometer> next = new TreeMap<>(ports);
    next.put(name, port);
    return new Odometer(at, next);
  }
}
