package io.bhealth.report;

import io.bhealth.model.Count;
import io.bhealth.model.Counter;
import io.bhealth.model.NaturalOrder;
import io.bhealth.model.fabric.FabricPort;
import io.bhealth.model.fabric.Sweep;
import io.bhealth.model.fabric.SweptCounter;
import io.bhealth.model.fabric.SweptPort;
import io.bhealth.store.SweepRow;
import java.math.BigInteger;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A sweep's ports in order of name, GUID and number, which is the same for every sweep. */
public record SweepListing(SweepSummary summary, List<Port> ports) {
  /** The counters that a sweep can hold. */
  public static final List<Counter> COUNTERS =
      Counter.catalogue().stream()
          .filter(counter -> counter.directory() == Counter.Directory.COUNTERS)
          .toList();

  /** A port, and what was last seen at the other end of its cable. */
  public record Port(
      FabricPort port, @Nullable FabricPort peer, Map<String, SweptCounter> counters) {
    /** The register as it was read, or null if it was not. */
    public @Nullable BigInteger value(String counter) {
      SweptCounter read = counters.get(counter);
      return read == null || read.count().status() == Count.Status.UNREADABLE
          ? null
          : new BigInteger(Long.toUnsignedString(read.raw()));
    }

    public boolean isPinned(String counter) {
      SweptCounter read = counters.get(counter);
      return read != null && read.count().status() == Count.Status.PINNED;
    }
  }

  public static SweepListing of(SweepRow row, Sweep sweep) {
    return new SweepListing(
        SweepSummary.of(row, sweep),
        sweep.ports().values().stream()
            .sorted(
                Comparator.comparing(
                        (SweptPort port) -> port.port().nodeName(), NaturalOrder::compare)
                    .thenComparing(SweptPort::end))
            .map(
                port ->
                    new Port(
                        port.port(),
                        sweep.peerOf(port).map(SweptPort::port).orElse(null),
                        port.counters()))
            .toList());
  }

  /** Whether a counter moves on a healthy link. */
  public static boolean followsTraffic(Counter counter) {
    return counter.role() == Counter.Role.TRAFFIC || counter.role() == Counter.Role.WAIT;
  }
}
