package io.bhealth.model;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Something that was done to a host, and is no fault.
 *
 * @param time a boot's start, and otherwise when it was first seen
 * @param port by its name at that time
 */
@Internal
public record HostChange(
    Instant time, Kind kind, @Nullable PortName port, @Nullable String from, @Nullable String to) {
  /** Each with what {@code from} and {@code to} hold. */
  public enum Kind {
    REBOOT("rebooted"),
    /** Names. */
    RENAMED("renamed from %s"),
    /** The adapter's GUID and PCI address, as for the next. */
    ADAPTER_ADDED("new adapter: %2$s"),
    ADAPTER_REMOVED("no longer there, and not expected: %s"),
    /** GUIDs. */
    ADAPTER_REPLACED("another adapter: GUID %2$s, was %1$s"),
    /** PCI addresses. */
    ADAPTER_MOVED("now at PCI address %2$s, was at %1$s"),
    /** Link layers. */
    LINK_LAYER("changed from %s to %s"),
    /** Switch ports. */
    CABLE_MOVED("now cabled to %2$s, was to %1$s"),
    /** {@link CableId}s, as for the next. */
    CABLE_SEEN("cable first read: %2$s"),
    CABLE_REPLACED("another cable: %2$s; was %1$s");

    private final String words;

    Kind(String words) {
      this.words = words;
    }
  }

  public String message() {
    return kind.words.formatted(from, to);
  }
}
