package io.bhealth.config;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The keys under {@code web}.
 *
 * @param listen null if the poller opens no port; port 0 is any free one
 * @param tokenFile null if no token is asked for, which only loopback allows
 */
public record WebConfig(@Nullable Endpoint listen, @Nullable Path tokenFile) {
  private static final Endpoint DEFAULT = new Endpoint("127.0.0.1", 9732);

  static WebConfig read(Section web) {
    Value address = web.get("listen");
    Endpoint listen = address.isAbsent() ? DEFAULT : Endpoint.read(address, 0, DEFAULT.toString());
    Path tokenFile = web.get("token_file").optionalPath();
    if (listen != null && !Endpoint.isLoopback(listen.host()) && tokenFile == null) {
      address.mistake(listen + " is not a loopback address, so web.token_file is required");
    }
    return new WebConfig(listen, tokenFile);
  }
}
