package io.bhealth.model;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A signal that is no counter, and so travels as {@link Observation}s.
 *
 * @param warn a gauge's reading, or a number of events in the period; null means never. A sensor's
 *     own limits count too
 * @param unit of a gauge
 * @param bearing what it has to do with a job that used the port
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
    Bearing bearing)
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
    MINUTES(" min", "_minutes"),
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

    /** A link that is down is dark, and what it counted before is not its rate. */
    public boolean needsALink() {
      return this == DBM || this == MILLIAMPERES || this == RATIO;
    }

    public String of(double reading) {
      return Words.reading(reading) + symbol;
    }
  }

  /** One that only warns. */
  static ObservedSignal gauge(String name, Type type, FindingKind kind, double warn, Unit unit) {
    return new ObservedSignal(
        name, type, kind, Duration.ZERO, false, warn, null, unit, Bearing.DIRECT);
  }

  /** A reading of a cable, which warns unless a site gives it a {@code fail}. */
  static ObservedSignal margin(String name, FindingKind kind, double warn, Unit unit) {
    return new ObservedSignal(
        name, Type.PERIODIC_GAUGE, kind, Duration.ZERO, true, warn, null, unit, Bearing.MARGIN);
  }

  static ObservedSignal warning(String name, FindingKind kind, Bearing bearing) {
    return new ObservedSignal(
        name, Type.EVENT, kind, EVENT_PERIOD, false, 1.0, null, Unit.NONE, bearing);
  }

  static ObservedSignal fault(String name, FindingKind kind, Bearing bearing) {
    return new ObservedSignal(
        name, Type.EVENT, kind, EVENT_PERIOD, true, 1.0, 1.0, Unit.NONE, bearing);
  }

  public ObservedSignal withLimits(@Nullable Double newWarn, @Nullable Double newFail) {
    return new ObservedSignal(name, type, kind, period, canClose, newWarn, newFail, unit, bearing);
  }
}
