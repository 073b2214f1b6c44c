package io.bhealth.host;

import io.bhealth.config.Config;
import io.bhealth.config.NamedHosts;
import io.bhealth.model.HostMembers;
import io.bhealth.model.Moment;
import io.bhealth.model.Notice;
import io.bhealth.model.json.Fields;
import io.bhealth.model.json.HostMembersJson;
import io.bhealth.model.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A host's copy of the patterns that match it by LSF's word. Hosts run no LSF command, so it comes
 * from the poller's notice. The poller judges by its own, so a stale copy closes nothing.
 */
final class Membership {
  private static final Duration RENEWAL = Duration.ofMinutes(5);

  /** A job should seldom wait for the notice: hooks renew the copy only where no timer does. */
  private static final Duration RENEWAL_BY_HOOKS = Duration.ofHours(1);

  private record Copy(String bootId, Duration uptime, HostMembers members) {}

  private final Config config;
  private final Path file;

  Membership(Config config) {
    this.config = config;
    this.file = config.host().stateDir().resolve("membership.json");
  }

  /** Whether the host's rules could depend on it. */
  boolean matters() {
    return NamedHosts.bearOnRules(config);
  }

  HostMembers known(String host) {
    Copy copy = read(host);
    return copy == null ? HostMembers.NONE : copy.members();
  }

  /** The same, renewed first if that is due and there is a notice. */
  HostMembers renewed(String host, Moment now, boolean hook, Supplier<Optional<Notice>> notices) {
    Copy copy = read(host);
    if (copy != null
        && copy.bootId().equals(now.bootId())
        && now.uptime().minus(copy.uptime()).abs().compareTo(hook ? RENEWAL_BY_HOOKS : RENEWAL)
            < 0) {
      return copy.members();
    }
    Optional<Notice> notice = notices.get();
    if (notice.isEmpty()) {
      return copy == null ? HostMembers.NONE : copy.members();
    }
    return keep(host, now, notice.get());
  }

  /** Takes the host's part of a notice. */
  HostMembers keep(String host, Moment now, Notice notice) {
    HostMembers own = notice.members().about(host);
    StateDirectory.note(
        file,
        Json.write(
            Map.of(
                "host", host,
                "boot_id", now.bootId(),
                "uptime_ms", now.uptime().toMillis(),
                "members", HostMembersJson.write(own))));
    return own;
  }

  /** Null if there is none, or it is damaged, or it came with another host's image. */
  private @Nullable Copy read(String host) {
    try {
      Fields json = Json.read(Files.readAllBytes(file));
      return json.text("host").equals(host)
          ? new Copy(
              json.text("boot_id"),
              json.millis("uptime_ms"),
              HostMembersJson.read(json.object("members")))
          : null;
    } catch (IOException | IllegalArgumentException none) {
      return null;
    }
  }
}
