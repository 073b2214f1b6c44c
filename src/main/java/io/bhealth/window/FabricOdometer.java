package io.bhealth.window;

import io.bhealth.model.Count;
import io.bhealth.model.Counter;
import io.bhealth.model.Link;
import io.bhealth.model.LinkState;
import io.bhealth.model.fabric.FabricEnd;
import io.bhealth.model.fabric.FabricPort;
import io.bhealth.model.fabric.FabricReading;
import io.bhealth.model.fabric.Sweep;
import io.bhealth.model.fabric.SweptCounter;
import io.bhealth.model.fabric.SweptPort;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Adds a reading to the sweep before it, so that any two sweeps can be subtracted. Totals only go
 * up, through anyone's resets. What a sweep did not see is unknown: never healthy, and never down.
 */
public final class FabricOdometer {
  /** A port that has not been up for this long was taken out on purpose. */
  private static final Duration FORGET_AFTER = Duration.ofDays(7);

  private FabricOdometer() {}

  /**
   * The next sweep.
   *
   * @param accept whether the links as they are now become what is expected of them
   */
  public static Sweep advance(@Nullable Sweep previous, FabricReading reading, boolean accept) {
    Map<FabricEnd, SweptPort> before = previous == null ? Map.of() : previous.ports();
    Set<String> restarted = Restarts.between(before, reading);
    Instant now = reading.time();
    NavigableMap<FabricEnd, SweptPort> ports = new TreeMap<>();
    for (FabricPort port : reading.ports()) {
      SweptPort earlier = before.get(port.end());
      FabricEnd peer = port.peer();
      // Nobody knows whether a rise came with the old peer or the new one.
      FabricEnd oldPeer = earlier == null ? null : earlier.port().peer();
      boolean recabled = peer != null && oldPeer != null && !peer.equals(oldPeer);
      boolean excused =
          recabled
              || restarted.contains(port.end().node())
              || (peer != null && restarted.contains(peer.node()));
      Map<String, SweptCounter> counters =
          counters(earlier, reading.values().getOrDefault(port.end(), Map.of()), excused);
      boolean afresh =
          earlier == null
              || accept
              || isForgotten(earlier, now)
              || (peer != null && !peer.equals(earlier.port().peer()));
      ports.put(port.end(), withHistory(port, counters, afresh ? null : earlier, earlier, now));
    }
    for (SweptPort unseen : before.values()) {
      if (!ports.containsKey(unseen.end())
          && !isForgotten(unseen, now)
          && unseen.lastUp() != null
          && !(accept && reading.problems().isEmpty())) {
        ports.put(
            unseen.end(),
            withHistory(
                unseen.port().with(Link.UNKNOWN, null),
                counters(unseen, Map.of(), false),
                unseen,
                unseen,
                now));
      }
    }
    return new Sweep(now, ports, reading.problems(), restarted);
  }

  private static boolean isForgotten(SweptPort port, Instant now) {
    return port.lastUp() != null && port.lastUp().plus(FORGET_AFTER).isBefore(now);
  }

  private static SweptPort withHistory(
      FabricPort port,
      Map<String, SweptCounter> counters,
      @Nullable SweptPort sameCable,
      @Nullable SweptPort earlier,
      Instant now) {
    Link link = port.link();
    // A counter that was not read still has its clearing ahead of it.
    boolean unread =
        counters.values().stream()
            .anyMatch(counter -> counter.count().status() == Count.Status.UNREADABLE);
    SweptPort.Clearing clearing =
        unread && earlier != null ? earlier.clearing().inDoubt() : SweptPort.Clearing.NONE;
    if (sameCable == null) {
      boolean up = link.state().isUp();
      return new SweptPort(port, counters, clearing, link, now, up ? link : null, up ? now : null);
    }
    boolean changed =
        link.state() != LinkState.UNKNOWN
            && !link.equals(sameCable.lastKnown())
            && !(link.state().isDown() && sameCable.lastKnown().state().isDown());
    Link best = sameCable.best();
    return new SweptPort(
        port.with(link, sameCable.port().peer()),
        counters,
        clearing,
        changed ? link : sameCable.lastKnown(),
        changed ? now : sameCable.linkSince(),
        link.state().isUp() && (best == null || best.isWorseThan(link)) ? link : best,
        link.state().isUp() ? now : sameCable.lastUp());
  }

  private static Map<String, SweptCounter> counters(
      @Nullable SweptPort earlier, Map<String, Long> values, boolean excused) {
    Map<String, SweptCounter> before = earlier == null ? Map.of() : earlier.counters();
    SweptPort.Clearing clearing = earlier == null ? SweptPort.Clearing.NONE : earlier.clearing();
    Map<String, SweptCounter> next = new TreeMap<>();
    before.forEach(
        (name, old) ->
            next.put(
                name,
                SweptCounter.of(
                    old.raw(),
                    new Count(
                        old.count().total(), old.count().doubts(), Count.Status.UNREADABLE))));
    values.forEach(
        (name, value) -> {
          boolean pinned = Registers.isPinned(name, value);
          Count.Status status = pinned ? Count.Status.PINNED : Count.Status.LIVE;
          SweptCounter old = before.get(name);
          if (old == null) {
            next.put(name, SweptCounter.of(value, new Count(0, 0, status)));
            return;
          }

          long base = clearing.hasCleared(name) ? 0 : old.raw();
          boolean fell = Long.compareUnsigned(value, base) < 0;
          // A link goes down untidily, so a switch's restart accounts for its errors as for its
          // flap.
          boolean dropped = excused && Counter.roleOf(name).isError();
          long rise = dropped ? 0 : Math.max(0, fell ? value : value - base);
          boolean doubtful = fell || pinned || dropped || clearing.mayHaveCleared(name);
          next.put(
              name,
              SweptCounter.of(
                  value,
                  new Count(
                      old.count().total() + rise,
                      old.count().doubts() + (doubtful ? 1 : 0),
                      status)));
        });
    return next;
  }
}
