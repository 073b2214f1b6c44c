package io.bhealth.model;

import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A shell-style pattern for host names. It ignores letter case, and the host's domain. */
public final class HostGlob {
  private final String pattern;
  private final PathMatcher matcher;

  /**
   * Compiles a pattern of {@code *}, {@code ?}, {@code [0-4]} and <code>{a,b}</code>.
   *
   * @throws IllegalArgumentException if it is malformed
   */
  public HostGlob(String pattern) {
    this.pattern = pattern;
    this.matcher =
        FileSystems.getDefault().getPathMatcher("glob:" + pattern.toLowerCase(Locale.ROOT));
  }

  public boolean matches(String host) {
    return matcher.matches(Path.of(host.toLowerCase(Locale.ROOT)))
        || matcher.matches(Path.of(HostNames.shortName(host)));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof HostGlob glob && pattern.equals(glob.pattern);
  }

  @Override
  public int hashCode() {
    return pattern.hashCode();
  }

  @Override
  public String toString() {
    return pattern;
  }
}
