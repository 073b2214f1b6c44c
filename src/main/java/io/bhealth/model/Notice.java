package io.bhealth.model;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The poller's word to the hosts' gates.
 *
 * @param closable the LSF hosts that the poller would close if they failed
 * @param spent for hosts lately opened or exempt, by their own names: rises up to that moment no
 *     longer count
 * @param policy the hash of the link rules and limits that the poller closes by; null from a poller
 *     that does not say
 * @param members the hosts that those rules match by LSF's word
 */
public record Notice(
    Instant written,
    List<String> closable,
    Map<String, Moment> spent,
    @Nullable String policy,
    HostMembers members) {
  public static final Duration LIFETIME = Duration.ofMinutes(10);

  /** A notice whose rules owe nothing to LSF. */
  public Notice(
      Instant written, List<String> closable, Map<String, Moment> spent, @Nullable String policy) {
    this(written, closable, spent, policy, HostMembers.NONE);
  }

  /** A notice that names no policy. */
  public Notice(Instant written, List<String> closable, Map<String, Moment> spent) {
    this(written, closable, spent, null);
  }

  /** A notice from the future is fresh: the host's clock may be behind. */
  public boolean isFreshAt(Instant now) {
    return !now.isAfter(written.plus(LIFETIME));
  }
}
