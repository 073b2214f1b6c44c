package io.bhealth.config;

import io.bhealth.model.Internal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;

/** Where people reach the poller's pages. */
@Internal
public final class PagesAddress {
  private static final Set<String> ANY_ADDRESS = Set.of("0.0.0.0", "::");
  private static final Path HOST_NAME = Path.of("/proc/sys/kernel/hostname");

  private PagesAddress() {}

  /** With no final slash. Empty if no pages are served, or the file does not tell where. */
  public static Optional<String> of(WebConfig web) {
    Endpoint listen = web.listen();
    if (listen != null && web.url() != null) {
      return Optional.of(web.url().toString());
    }
    if (listen == null || listen.port() == 0) {
      return Optional.empty();
    }
    try {
      String host =
          ANY_ADDRESS.contains(listen.host()) ? Files.readString(HOST_NAME).strip() : listen.host();
      return Optional.of(
          (web.tls() == null ? "http://" : "https://") + new Endpoint(host, listen.port()));
    } catch (IOException unnamed) {
      return Optional.empty();
    }
  }
}
