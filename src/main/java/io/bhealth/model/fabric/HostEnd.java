package io.bhealth.model.fabric;

import io.bhealth.model.Expectation;
import io.bhealth.model.PortId;
import org.jspecify.annotations.Nullable;

/**
 * The host that an adapter is in.
 *
 * @param port null if only the adapter's description names the host, and not the device
 * @param expected what a rule, or an accepted change, asks of the link. It overrides what sweeps
 *     saw
 * @param described whether it was just found by the adapter's description, and not its GUID
 */
public record HostEnd(
    String host, @Nullable PortId port, @Nullable Expectation expected, boolean described) {
  public HostEnd(String host, @Nullable PortId port, @Nullable Expectation expected) {
    this(host, port, expected, false);
  }
}
