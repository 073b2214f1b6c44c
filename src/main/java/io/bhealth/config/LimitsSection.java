package io.bhealth.config;

import io.bhealth.model.Catalogue;
import io.bhealth.model.Counter;
import io.bhealth.model.Limit;
import io.bhealth.model.Limits;
import io.bhealth.model.Observation;
import io.bhealth.model.ObservedSignal;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The keys under {@code limits}. What a signal's entry leaves out is inherited. */
final class LimitsSection {
  private static final String RISE = "a whole number from 1 up, or never";

  private static final String ONLY_WARNS =
      " does not show a fault in the host's own link, so it may only warn";
  static final Limit NO_LIMIT = new Limit(null, null, null);

  private record Range(double least, double most, String words) {}

  private LimitsSection() {}

  static Limits read(Section limits, HostConfig host, Limits defaults) {
    Map<String, Limit> counters = new TreeMap<>();
    Set<String> names = new TreeSet<>(defaults.counters().keySet());
    names.addAll(host.additionalCounters());
    names.addAll(host.additionalHwCounters());
    for (String name : names) {
      Value entry = limits.get(Section.fold(name));
      Limit standard = defaults.counters().get(name);
      if (entry.isGiven()) {
        counters.put(
            name,
            limit(entry.section(), Counter.roleOf(name), standard == null ? NO_LIMIT : standard));
      } else if (standard != null) {
        counters.put(name, standard);
      }
    }
    Map<String, ObservedSignal> observed = new TreeMap<>();
    for (ObservedSignal signal : defaults.observed().values()) {
      Value entry = limits.get(signal.name());
      observed.put(signal.name(), entry.isGiven() ? limit(entry.section(), signal) : signal);
    }
    return new Limits(
        counters,
        limits.get("wait_per_word").positive(defaults.waitPerWord()),
        limits.get("notices_per_megabyte").positive(defaults.noticesPerMegabyte()),
        observed);
  }

  private static Limit limit(Section keys, Counter.Role role, Limit standard) {
    Limit limit =
        new Limit(
            rise(keys.get("warn"), standard.warn()),
            rise(keys.get("idle_warn"), standard.idleWarn()),
            rise(keys.get("fail"), standard.fail()));
    if (limit.fail() != null && !role.canClose()) {
      keys.get("fail").mistake("this counter" + ONLY_WARNS);
    }
    return limit;
  }

  private static ObservedSignal limit(Section keys, ObservedSignal standard) {
    ObservedSignal signal =
        standard.withLimits(
            level(keys.get("warn"), standard.warn(), standard, false),
            level(keys.get("fail"), standard.fail(), standard, true));
    if (signal.fail() != null && !signal.canClose()) {
      keys.get("fail").mistake("this signal" + ONLY_WARNS);
    }
    return signal;
  }

  /** A slip such as a lost minus sign would never be reached, or would fail every sound cable. */
  private static @Nullable Double level(
      Value value, @Nullable Double standard, ObservedSignal signal, boolean fails) {
    ObservedSignal.Unit unit = signal.unit();
    boolean hasSensor =
        Catalogue.row(signal.name()) instanceof ObservedSignal row
            && Objects.equals(row.warn(), ObservedSignal.SENSORS_OWN);
    Range range =
        switch (unit) {
          case NONE ->
              new Range(
                  1, Observation.MOST_EVENTS, "a number from 1 to " + Observation.MOST_EVENTS);
          case RATIO -> new Range(Double.MIN_VALUE, 0.01, "a rate such as 1e-6, up to 1e-2");
          case PERCENT -> new Range(Double.MIN_VALUE, 100, "a percentage above 0");
          case DBM ->
              new Range(
                  -50,
                  fails ? 0 : 20,
                  fails
                      ? "the least light, from -50 to 0 dBm"
                      : "the least light, from -50 to 20 dBm");
          case VOLTS -> new Range(3.4, 5, "the highest voltage, from 3.4 to 5");
          default -> new Range(Double.MIN_VALUE, Double.MAX_VALUE, "a number above 0");
        };
    String description = range.words + (hasSensor ? ", sensor or never" : ", or never");
    String text = value.text(description);
    if (text == null) {
      return standard;
    }
    if (hasSensor && text.equalsIgnoreCase("sensor")) {
      return ObservedSignal.SENSORS_OWN;
    }
    return text.equalsIgnoreCase("never")
        ? null
        : value.scientific(
            description, unit == ObservedSignal.Unit.PERCENT ? "%" : "", range.least, range.most);
  }

  private static @Nullable Long rise(Value value, @Nullable Long standard) {
    String text = value.text(RISE);
    if (text == null) {
      return standard;
    }
    return text.equalsIgnoreCase("never") ? null : value.whole(1, 1, Long.MAX_VALUE, RISE);
  }
}
