package io.bhealth.logs;

import io.bhealth.model.Internal;
import java.util.Optional;

/**
 * What a line calls a peer.
 *
 * @param text as it is shown
 * @param key as it is compared: an IP address or GID is in the form of {@link
 *     io.bhealth.model.Addresses}
 */
@Internal
public record PeerAddress(Kind kind, String text, String key) {
  /** RoCE keeps a UDP port, from here up, in the field for the LID. */
  private static final int UNICAST_LIDS = 0xc000;

  /** A RoCE port's GID is one of its IP addresses. An InfiniBand port's ends in its GUID. */
  public enum Kind {
    NAME,
    IP,
    LID
  }

  static PeerAddress ofHost(String text) {
    return ofIp(text).orElseGet(() -> new PeerAddress(Kind.NAME, text, text));
  }

  static Optional<PeerAddress> ofIp(String text) {
    return IpLiteral.parse(text).map(key -> new PeerAddress(Kind.IP, text, key));
  }

  static Optional<PeerAddress> ofLid(int lid) {
    return lid >= 1 && lid < UNICAST_LIDS
        ? Optional.of(new PeerAddress(Kind.LID, "LID " + lid, Integer.toString(lid)))
        : Optional.empty();
  }
}
