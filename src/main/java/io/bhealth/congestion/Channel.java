package io.bhealth.congestion;

import static java.util.Objects.requireNonNull;

import io.bhealth.model.fabric.FabricPort;
import java.time.Duration;

/** One direction of a cable, as a vertex of {@link Channels}. Compared by identity. */
final class Channel {
  /** The share of a window from which waiting counts. */
  static final double WAITING = 0.02;

  /** The load from which a link counts as full: headers and gaps keep it under 100%. */
  static final double FULL = 0.8;

  final FabricPort near;
  final FabricPort far;
  final PortTraffic traffic;
  final Flow flow;

  Channel(PortTraffic traffic, FabricPort far, Duration window) {
    this.near = traffic.port();
    this.far = far;
    this.traffic = traffic;
    this.flow =
        new Flow(
            Flow.End.of(near),
            Flow.End.of(far),
            traffic.load(window),
            traffic.stalled(window),
            traffic.waitTicks().isLowerBound());
  }

  /** The load that was seen; 0 if none was. */
  double load() {
    return flow.load() == null ? 0 : flow.load();
  }

  /** The wait that was seen; 0 if none was. */
  double stalled() {
    return flow.stalled() == null ? 0 : flow.stalled();
  }

  /** Known wherever the load is. */
  double rateGbps() {
    return requireNonNull(near.link().rateGbps());
  }

  boolean surelyWaits() {
    return stalled() >= WAITING;
  }

  boolean waits() {
    return surelyWaits() || traffic.filled();
  }

  boolean isFull() {
    return load() >= FULL;
  }

  boolean endsAtAdapter() {
    return !far.onSwitch();
  }
}
