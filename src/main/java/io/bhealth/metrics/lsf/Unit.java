package io.bhealth.metrics.lsf;

import io.bhealth.lsf.Quantities;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How a cell becomes a value in Datadog's unit, and that value one in Prometheus's.
 *
 * @param asDatadog how Datadog's own check reads the cell
 * @param suffix ends the Prometheus name
 */
record Unit(
    Function<String, @Nullable Double> read,
    Function<String, @Nullable Double> asDatadog,
    String suffix,
    double toBaseUnit) {
  static final Unit NUMBER = figure(Quantities::number, "", 1);
  static final Unit MEGABYTES = figure(Quantities::megabytes, "_bytes", 1 << 20);
  static final Unit KILOBYTES_A_SECOND = figure(Quantities::number, "_bytes_per_second", 1024);
  static final Unit SECONDS = figure(Quantities::seconds, "_seconds", 1);
  static final Unit SECONDS_LEFT =
      new Unit(Quantities::secondsLeft, Quantities::secondsLeft, "_seconds", 1);
  static final Unit MINUTES = figure(Quantities::number, "_seconds", 60);
  static final Unit PERCENT = figure(Quantities::number, "_ratio", 0.01);
  static final Unit SHARE = figure(Quantities::share, "_ratio", 1);
  static final Unit CELSIUS = figure(Quantities::number, "_celsius", 1);
  static final Unit WATTS = figure(Quantities::watts, "_watts", 1);
  static final Unit OK = is("ok");

  static Unit is(String regex) {
    return is(regex, regex);
  }

  /** To Datadog's check a dash is a no like any other. */
  static Unit is(String regex, String datadogsRegex) {
    Function<String, @Nullable Double> datadogs = Quantities.is(datadogsRegex);
    return new Unit(
        Quantities.is(regex), cell -> Objects.requireNonNullElse(datadogs.apply(cell), 0.0), "", 1);
  }

  /** Datadog's check drops the unit. It fails on a cell with several figures, such as 1:30. */
  private static Unit figure(
      Function<String, @Nullable Double> read, String suffix, double toBaseUnit) {
    Function<String, @Nullable Double> asDatadog =
        cell -> {
          Double figure = Quantities.figure(cell);
          return figure == null ? read.apply(cell) : figure;
        };
    return new Unit(read, asDatadog, suffix, toBaseUnit);
  }
}
