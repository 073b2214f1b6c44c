package io.bhealth.config;

import io.bhealth.model.Counter;
import io.bhealth.model.Limit;
import io.bhealth.model.Limits;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The keys under {@code limits}. What a counter's entry leaves out keeps its default. */
final class LimitsSection {
  private static final String RISE = "a whole number from 1 up, or never";

  private LimitsSection() {}

  static Limits read(Section limits) {
    Limits defaults = Limits.defaults();
    Map<String, Limit> counters = new TreeMap<>(defaults.counters());
    for (Map.Entry<String, Limit> counter : counters.entrySet()) {
      Value entry = limits.get(Section.fold(counter.getKey()));
      if (entry.isGiven()) {
        counter.setValue(limit(entry, Counter.roleOf(counter.getKey()), counter.getValue()));
      }
    }
    return new Limits(
        counters,
        limits.get("wait_per_word").positive(defaults.waitPerWord()),
        limits.get("notices_per_megabyte").positive(defaults.noticesPerMegabyte()));
  }

  private static Limit limit(Value entry, Counter.Role role, Limit standard) {
    Section keys = entry.section();
    Long warn = rise(keys.get("warn"), standard.warn());
    Long idleWarn = rise(keys.get("idle_warn"), standard.idleWarn());
    Long fail = rise(keys.get("fail"), standard.fail());
    if (fail != null && !role.canClose()) {
      keys.get("fail")
          .mistake(
              "this counter does not show a fault in the host's own link, so it may only warn");
    }
    return new Limit(warn, idleWarn, fail);
  }

  private static @Nullable Long rise(Value value, @Nullable Long standard) {
    String text = value.text(RISE);
    if (text == null) {
      return standard;
    }
    return text.equalsIgnoreCase("never") ? null : value.whole(1, 1, Long.MAX_VALUE, RISE);
  }
}
