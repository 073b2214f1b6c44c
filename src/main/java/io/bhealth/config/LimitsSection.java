package io.bhealth.config;

import io.bhealth.model.Counter;
import io.bhealth.model.Limit;
import io.bhealth.model.Limits;
import io.bhealth.model.ObservedSignal;
import java.util.Map;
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
            level(keys.get("warn"), standard.warn(), standard),
            level(keys.get("fail"), standard.fail(), standard));
    if (signal.fail() != null && !signal.canClose()) {
      keys.get("fail").mistake("this signal" + ONLY_WARNS);
    }
    return signal;
  }

  private static @Nullable Double level(
      Value value, @Nullable Double standard, ObservedSignal signal) {
    boolean signed = signal.unit().lowerIsWorse();
    String description = signed ? "a number, sensor or never" : "a number above 0, sensor or never";
    String text = value.text(description);
    if (text == null) {
      return standard;
    }
    if (text.equalsIgnoreCase("sensor")) {
      return ObservedSignal.SENSORS_OWN;
    }
    return text.equalsIgnoreCase("never") ? null : value.scientific(description, signed);
  }

  private static @Nullable Long rise(Value value, @Nullable Long standard) {
    String text = value.text(RISE);
    if (text == null) {
      return standard;
    }
    return text.equalsIgnoreCase("never") ? null : value.whole(1, 1, Long.MAX_VALUE, RISE);
  }
}
