package io.bhealth.model;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A signal that is no counter, and so travels as {@link Observation}s.
 *
 * @param warn a gauge's reading, or a number of events in the period; null means never. A sensor's
 *     own limits count too
 * @param unit of a gauge
 * @param isMargin whether it foretells a fault, and has itself cost no job anything
 */
@Internal
public record ObservedSignal(
    String name,
    Type type,
    FindingKind kind,
    Duration period,
    boolean canClose,
    @Nullable Double warn,
    @Nullable Double fail,
    Unit unit,
    boolean isMargin)
    implements Signal {
  /** The limit of a gauge that goes by its sensor's own alone. */
  public static final double SENSORS_OWN = Double.POSITIVE_INFINITY;

  /** The window of every event's limits. */
  public static final Duration EVENT_PERIOD = Duration.ofHours(1);

  /** How it is observed. */
  public enum Type {
    /** A present reading, which every sample takes. */
    GAUGE,
    /** A reading that a program takes now and then, and that stands until its next. */
    PERIODIC_GAUGE,
    /** Something that happened once. */
    EVENT
  }

  /** A unit as messages write it, and as a metric's name ends. */
  public enum Unit {
    NONE("", ""),
    RATIO("", "_ratio"),
    TIMES(" times", "_ratio"),
    PERCENT("%", "_percent"),
    CELSIUS(" C", "_celsius"),
    VOLTS(" V", "_volts"),
    MILLIAMPERES(" mA", "_milliamperes"),
    DBM(" dBm", "_dbm");

    private final String symbol;
    private final String metricSuffix;

    Unit(String symbol, String metricSuffix) {
      this.symbol = symbol;
      this.metricSuffix = metricSuffix;
    }

    public String metricSuffix() {
      return metricSuffix;
    }

    /** Light is the one reading of which less is worse. */
    public boolean lowerIsWorse() {
      return this == DBM;
    }

    public String of(double reading) {
      return Words.reading(reading) + symbol;
    }
  }

  /** One that only warns. */
  static ObservedSignal gauge(String name, Type type, FindingKind kind, double warn, Unit unit) {
    return new ObservedSignal(name, type, kind, Duration.ZERO, false, warn, null, unit, false);
  }

  /** A reading of a cable, which warns unless a site gives it a {@code fail}. */
  static ObservedSignal margin(String name, FindingKind kind, double warn, Unit unit) {
    return new ObservedSignal(
        name, Type.PERIODIC_GAUGE, kind, Duration.ZERO, true, warn, null, unit, true);
  }

  static ObservedSignal warning(String name, FindingKind kind, boolean isMargin) {
    return new ObservedSignal(
        name, Type.EVENT, kind, EVENT_PERIOD, false, 1.0, null, Unit.NONE, isMargin);
  }

  static ObservedSignal fault(String name, FindingKind kind) {
    return new ObservedSignal(
        name, Type.EVENT, kind, EVENT_PERIOD, true, 1.0, 1.0, Unit.NONE, false);
  }

  public ObservedSignal withLimits(@Nullable Double newWarn, @Nullable Double newFail) {
    return new ObservedSignal(name, type, kind, period, canClose, newWarn, newFail, unit, isMargin);
  }
}
