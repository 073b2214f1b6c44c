package io.bhealth.config;

import io.bhealth.model.Internal;
import java.net.URI;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The keys under {@code web}.
 *
 * @param listen null if the poller opens no port; port 0 is any free one
 * @param tokenFile null if no token is asked for, which only loopback allows
 * @param url where people reach the pages, if that is not where the poller listens
 */
public record WebConfig(
    @Nullable Endpoint listen,
    @Nullable Path tokenFile,
    @Internal @Nullable URI url,
    @Internal @Nullable TlsFiles tls) {
  private static final Endpoint DEFAULT = new Endpoint("127.0.0.1", 9732);

  /** Plain HTTP, with no proxy. */
  public WebConfig(@Nullable Endpoint listen, @Nullable Path tokenFile) {
    this(listen, tokenFile, null, null);
  }

  static WebConfig read(Section web) {
    Value address = web.get("listen");
    Endpoint listen = address.isAbsent() ? DEFAULT : Endpoint.read(address, 0, DEFAULT.toString());
    Path tokenFile = web.get("token_file").optionalPath();
    if (listen != null && !Endpoint.isLoopback(listen.host()) && tokenFile == null) {
      address.mistake(listen + " is not a loopback address, so web.token_file is required");
    }
    Value url = web.get("url");
    return new WebConfig(
        listen,
        tokenFile,
        url.isGiven() ? url.url("https://hpc.example.org/bhealth") : null,
        TlsFiles.read(web));
  }
}
