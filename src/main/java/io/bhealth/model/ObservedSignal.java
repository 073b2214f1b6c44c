package io.bhealth.model;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A signal that is no counter, and so travels as {@link Observation}s.
 *
 * @param warn a gauge's reading, or a number of events in the period; null means never. A sensor's
 *     own limit counts too, if it is lower
 * @param unit of a gauge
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
    Unit unit)
    implements Signal {
  /** The {@code warn} of a gauge that goes by its sensor's own limit alone. */
  public static final double SENSORS_OWN = Double.POSITIVE_INFINITY;

  /** How it is observed. */
  public enum Type {
    /** A present reading, of which higher is worse. */
    GAUGE,
    /** Something that happened once. */
    EVENT
  }

  /** A unit as messages write it, and as a metric's name ends. */
  public record Unit(String symbol, String metricSuffix) {
    public static final Unit NONE = new Unit("", "");
    public static final Unit CELSIUS = new Unit(" C", "_celsius");
  }

  /** A gauge only warns. */
  public static ObservedSignal gauge(String name, FindingKind kind, double warn, Unit unit) {
    return new ObservedSignal(name, Type.GAUGE, kind, Duration.ZERO, false, warn, null, unit);
  }

  public ObservedSignal withLimits(@Nullable Double newWarn, @Nullable Double newFail) {
    return new ObservedSignal(name, type, kind, period, canClose, newWarn, newFail, unit);
  }
}
