package io.bhealth.model;

import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rises at which a counter warns and fails; null means never.
 *
 * @param idleWarn replaces {@code warn} on an idle link
 */
public record Limit(@Nullable Long warn, @Nullable Long idleWarn, @Nullable Long fail) {
  /** The least rise that can make a finding; null if none can. */
  @Internal
  public @Nullable Long lowest() {
    return Stream.of(warn, idleWarn, fail).filter(Objects::nonNull).min(Long::compare).orElse(null);
  }
}
