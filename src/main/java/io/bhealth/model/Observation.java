package io.bhealth.model;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A gauge's reading, or an event.
 *
 * @param signal the name of its row in the {@link Catalogue}
 * @param port null if it concerns the whole host
 * @param label a gauge's sensor, or an event's text; cut short and made printable
 * @param value null for an event
 * @param ownLimit the reading at which the sensor itself says that something is wrong
 * @param ownFloor the other end of its range, for a sensor that has one
 * @param window the time before {@code at} that a rate was taken over; zero for all else
 */
@Internal
public record Observation(
    String signal,
    @Nullable PortName port,
    String label,
    Moment at,
    @Nullable Double value,
    @Nullable Double ownLimit,
    @Nullable Double ownFloor,
    Duration window) {
  /** A flood of one signal's events must neither fill a record nor push out another's. */
  public static final int MOST_EVENTS = 16;

  private static final int LONGEST_LABEL = 200;

  public Observation {
    label = Words.printable(label.substring(0, Math.min(label.length(), LONGEST_LABEL)));
  }

  public Observation(
      String signal,
      @Nullable PortName port,
      String label,
      Moment at,
      @Nullable Double value,
      @Nullable Double ownLimit) {
    this(signal, port, label, at, value, ownLimit, null, Duration.ZERO);
  }

  public static Observation event(String signal, @Nullable PortName port, String label, Moment at) {
    return new Observation(signal, port, label, at, null, null);
  }

  public static Observation rate(
      String signal, PortName port, Moment at, double value, Duration window) {
    return new Observation(signal, port, "", at, value, null, null, window);
  }

  /** Each sensor's highest reading, and each signal's newest events, each once. */
  public static List<Observation> worstOf(List<Observation> some, List<Observation> more) {
    Map<String, Observation> distinct = new LinkedHashMap<>();
    for (List<Observation> observations : List.of(some, more)) {
      for (Observation next : observations) {
        distinct.merge(next.key(), next, Observation::higher);
      }
    }
    List<Observation> kept = new ArrayList<>(distinct.values());
    Map<String, Integer> events = new HashMap<>();
    for (int i = kept.size() - 1; i >= 0; i--) {
      if (kept.get(i).isEvent()
          && events.merge(kept.get(i).signal, 1, Integer::sum) > MOST_EVENTS) {
        kept.remove(i);
      }
    }
    return List.copyOf(kept);
  }

  public boolean isEvent() {
    return value == null;
  }

  /** Whether it is a reading that stands until the next, at {@code host.physical_interval}. */
  public boolean isPeriodic() {
    return Catalogue.row(signal) instanceof ObservedSignal row
        && row.type() == ObservedSignal.Type.PERIODIC_GAUGE;
  }

  /** Its row's, if this version knows it. */
  public ObservedSignal.Unit unit() {
    return Catalogue.row(signal) instanceof ObservedSignal row
        ? row.unit()
        : ObservedSignal.Unit.NONE;
  }

  /** Whether every sample takes it anew. The others are repeated from record to record. */
  public boolean isOfEverySample() {
    return !isEvent() && !isPeriodic();
  }

  /** The same for all readings of one sensor, and different for each event. */
  public String key() {
    return signal + " " + port + " " + label + (isEvent() ? " " + at.uptime().toMillis() : "");
  }

  public Observation on(@Nullable PortName newPort) {
    return new Observation(signal, newPort, label, at, value, ownLimit, ownFloor, window);
  }

  public Observation withValue(double newValue) {
    return new Observation(signal, port, label, at, newValue, ownLimit, ownFloor, window);
  }

  private Observation higher(Observation other) {
    return value != null && other.value != null && other.value > value ? other : this;
  }

  @Internal
  public Observation withLabel(String newLabel) {
    return new Observation(signal, port, newLabel, at, value, ownLimit, ownFloor, window);
  }
}
