package io.bhealth.config;

import io.bhealth.model.Internal;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The keys under {@code delivery}.
 *
 * @param spool false for {@code spool_dir: off}
 * @param listen null if the poller takes records from the spool alone
 * @param urls the pollers' listeners, with no final slash
 * @param caFile what hosts trust for {@code https}; null for Java's own list
 * @param admins accounts that see every job, besides LSF's administrators
 */
@Internal
public record DeliveryConfig(
    boolean spool,
    @Nullable Endpoint listen,
    @Nullable TlsFiles tls,
    List<URI> urls,
    @Nullable Path caFile,
    Path loginKeyFile,
    List<String> admins) {
  public static final int PORT = 9733;
  public static final String LOGIN_KEY = "bhealth-login.key";

  static final DeliveryConfig SPOOL_ALONE =
      new DeliveryConfig(
          true,
          null,
          null,
          List.of(),
          null,
          ConfigFile.DEFAULT_PATH.resolveSibling(LOGIN_KEY),
          List.of());

  private static final int MOST_URLS = 8;

  static DeliveryConfig read(Section delivery, Value spoolDir) {
    Value address = delivery.get("listen");
    Endpoint listen = address.isAbsent() ? null : Endpoint.read(address, 0, "0.0.0.0:" + PORT);
    List<URI> urls = new ArrayList<>();
    for (Value item : delivery.get("urls").items()) {
      URI url = item.url("http://mgmt01:" + PORT);
      if (url != null && !urls.contains(url)) {
        urls.add(url);
      }
    }
    if (urls.size() > MOST_URLS) {
      delivery.get("urls").mistake("at most " + MOST_URLS + " can be tried within a deadline");
    }
    if (spoolDir.isOff()
        && (address.isAbsent() || address.isOff())
        && delivery.get("urls").items().isEmpty()) {
      spoolDir.mistake("off needs delivery.listen and delivery.urls, or no record could travel");
    }
    List<String> admins = new ArrayList<>();
    for (Value item : delivery.get("admins").items()) {
      admins.add(Objects.requireNonNullElse(item.text("an account's name"), ""));
    }
    return new DeliveryConfig(
        !spoolDir.isOff(),
        listen,
        TlsFiles.read(delivery),
        List.copyOf(urls),
        delivery.get("ca_file").optionalPath(),
        delivery.get("login_key_file").path(LOGIN_KEY),
        List.copyOf(admins));
  }

  /** With the keys that a running poller cannot take up as they are in another. */
  DeliveryConfig listeningAs(DeliveryConfig running) {
    return new DeliveryConfig(
        running.spool, running.listen, running.tls, urls, caFile, loginKeyFile, admins);
  }
}
