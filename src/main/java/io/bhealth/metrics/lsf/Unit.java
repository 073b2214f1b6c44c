package io.bhealth.metrics.lsf;

import io.bhealth.lsf.Quantities;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How a cell becomes a value in Datadog's unit, and that value one in Prometheus's.
 *
 * @param suffix ends the Prometheus name
 */
record Unit(Function<String, @Nullable Double> read, String suffix, double toBaseUnit) {
  static final Unit NUMBER = new Unit(Quantities::number, "", 1);
  static final Unit MEGABYTES = new Unit(Quantities::megabytes, "_bytes", 1 << 20);
  static final Unit KILOBYTES_A_SECOND = new Unit(Quantities::number, "_bytes_per_second", 1024);
  static final Unit SECONDS = new Unit(Quantities::seconds, "_seconds", 1);
  static final Unit SECONDS_LEFT = new Unit(Quantities::secondsLeft, "_seconds", 1);
  static final Unit MINUTES = new Unit(Quantities::number, "_seconds", 60);
  static final Unit PERCENT = new Unit(Quantities::number, "_ratio", 0.01);
  static final Unit SHARE = new Unit(Quantities::share, "_ratio", 1);
  static final Unit CELSIUS = new Unit(Quantities::number, "_celsius", 1);
  static final Unit WATTS = new Unit(Quantities::watts, "_watts", 1);
  static final Unit OK = is("ok");

  static Unit is(String regex) {
    return new Unit(Quantities.is(regex), "", 1);
  }
}
