package io.bhealth.model;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** The spelling of enum constants in JSON, configuration and the store: {@code link-down}. */
public final class Labels {
  private static final ClassValue<Map<String, Enum<?>>> BY_LABEL =
      new ClassValue<>() {
        @Override
        protected Map<String, Enum<?>> computeValue(Class<?> type) {
          Map<String, Enum<?>> constants = new HashMap<>();
          for (Object constant : type.getEnumConstants()) {
            constants.put(of((Enum<?>) constant), (Enum<?>) constant);
          }
          return constants;
        }
      };

  private Labels() {}

  public static String of(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /**
   * The constant with that label, in any letter case.
   *
   * @throws IllegalArgumentException if there is none
   */
  public static <E extends Enum<E>> E parse(Class<E> type, String label) {
    Enum<?> known = BY_LABEL.get(type).get(label);
    return known != null
        ? type.cast(known)
        : Enum.valueOf(type, label.toUpperCase(Locale.ROOT).replace('-', '_'));
  }
}
