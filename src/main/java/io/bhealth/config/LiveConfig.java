package io.bhealth.config;

import io.bhealth.model.Internal;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The configuration that a service goes by now. */
@Internal
@FunctionalInterface
public interface LiveConfig extends Supplier<Config> {
  /** Whether a configuration is still the live one, with no change on its way. */
  default boolean stands(Config config) {
    return config.equals(get());
  }

  /** Something made from the configuration when first needed, and made again after each change. */
  default <T> Supplier<T> derive(Function<Config, T> maker) {
    return new Supplier<>() {
      private Map.@Nullable Entry<Config, T> made;

      @Override
      public synchronized T get() {
        Config config = LiveConfig.this.get();
        if (made == null || !made.getKey().equals(config)) {
          made = Map.entry(config, maker.apply(config));
        }
        return made.getValue();
      }
    };
  }
}
