package io.bhealth.model;

import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A secret in the configuration: the text itself, or the file that holds it. It prints neither. */
@Internal
public record Secret(@Nullable String text, @Nullable Path file) {
  /** Empty unless it is an http or https address. An exception would quote it. */
  public static Optional<URI> asUrl(String text) {
    try {
      URI url = new URI(text);
      boolean web =
          "http".equalsIgnoreCase(url.getScheme()) || "https".equalsIgnoreCase(url.getScheme());
      return web && url.getHost() != null && url.getPort() <= 65_535
          ? Optional.of(url)
          : Optional.empty();
    } catch (URISyntaxException e) {
      return Optional.empty();
    }
  }

  @Override
  public String toString() {
    return "(a secret)";
  }
}
