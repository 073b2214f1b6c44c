package io.bhealth.congestion;

import io.bhealth.model.fabric.FabricEnd;
import io.bhealth.model.fabric.FabricPort;
import io.bhealth.model.fabric.Forwarding;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Which channels pass traffic to which: by the forwarding tables, or else by the cabling. */
final class Channels {
  private final Forwarding forwarding;
  private final List<Channel> all = new ArrayList<>();
  private final Map<String, List<Channel>> leaving = new HashMap<>();
  private final Map<String, List<Channel>> entering = new HashMap<>();
  private final Map<String, Integer> levels = new HashMap<>();
  private @Nullable Turns turns;

  Channels(TrafficWindow window) {
    forwarding = window.forwarding();
    Map<FabricEnd, PortTraffic> ports = new TreeMap<>();
    window.ports().forEach(port -> ports.put(port.port().end(), port));
    for (PortTraffic port : ports.values()) {
      PortTraffic peer = port.port().peer() == null ? null : ports.get(port.port().peer());
      if (peer != null) {
        add(new Channel(port, peer.port(), window.length()));
      }
    }
    rankSwitches();
  }

  List<Channel> all() {
    return all;
  }

  /** The wanted channels that can bring traffic to this one. */
  List<Channel> before(Channel out, Predicate<Channel> wanted) {
    return out.near.onSwitch()
        ? into(out.near).stream().filter(in -> wanted.test(in) && leadsTo(in, out)).toList()
        : List.of();
  }

  /** The channels by which this one's traffic can go on. */
  List<Channel> after(Channel in) {
    return in.far.onSwitch()
        ? outOf(in.far).stream().filter(out -> leadsTo(in, out)).toList()
        : List.of();
  }

  /** Whether a switch's channel can be on the way to an adapter. */
  boolean mayCarry(Channel channel, FabricPort adapter) {
    return !hasTable(channel.near)
        || outputPort(channel.near.end().node(), adapter.lid()) == channel.near.end().port();
  }

  boolean hasTable(FabricPort port) {
    return forwarding.tables().containsKey(port.end().node());
  }

  /** The other links between switches that routing could have used for the same traffic. */
  List<Channel> alternativesTo(Channel link) {
    int climb = climb(link);
    return (climb < 0 ? into(link.far) : outOf(link.near))
        .stream()
            .filter(other -> other != link && other.flow.isBetweenSwitches())
            .filter(other -> climb(other) == climb)
            .filter(other -> climb != 0 || other.far.end().node().equals(link.far.end().node()))
            .toList();
  }

  private boolean leadsTo(Channel in, Channel out) {
    if (in.far.end().equals(out.near.end())) {
      return false;
    }
    if (!in.near.onSwitch()) {
      return true;
    }
    if (!hasTable(in.near) || !hasTable(out.near)) {
      // Routes in a tree never climb again once they have descended.
      return climb(in) >= 0 || climb(out) <= 0;
    }
    if (turns == null) {
      turns = new Turns(all, forwarding);
    }
    return turns.has(in, out);
  }

  private int outputPort(String guid, int lid) {
    return forwarding.outputPort(guid, lid).orElse(Forwarding.NO_ROUTE);
  }

  private void add(Channel channel) {
    all.add(channel);
    leaving.computeIfAbsent(channel.near.end().node(), unused -> new ArrayList<>()).add(channel);
    entering.computeIfAbsent(channel.far.end().node(), unused -> new ArrayList<>()).add(channel);
  }

  /**
   * A switch's level is its distance from a leaf. One with a stray adapter, such as a manager's or
   * its own aggregation node, is no leaf.
   */
  private void rankSwitches() {
    Map<String, Long> adapters =
        all.stream()
            .filter(Channel::endsAtAdapter)
            .collect(Collectors.groupingBy(last -> last.near.end().node(), Collectors.counting()));
    long most = adapters.values().stream().max(Long::compare).orElse(0L);
    Deque<String> queue = new ArrayDeque<>();
    adapters.forEach(
        (guid, count) -> {
          if (count * 4 > most) {
            levels.put(guid, 1);
            queue.add(guid);
          }
        });
    while (!queue.isEmpty()) {
      String guid = queue.remove();
      for (Channel out : leaving.getOrDefault(guid, List.of())) {
        String next = out.far.end().node();
        if (out.far.onSwitch() && levels.putIfAbsent(next, level(out.near) + 1) == null) {
          queue.add(next);
        }
      }
    }
  }

  private int climb(Channel channel) {
    return Integer.compare(level(channel.far), level(channel.near));
  }

  private int level(FabricPort port) {
    return levels.getOrDefault(port.end().node(), 0);
  }

  private List<Channel> into(FabricPort node) {
    return entering.getOrDefault(node.end().node(), List.of());
  }

  private List<Channel> outOf(FabricPort node) {
    return leaving.getOrDefault(node.end().node(), List.of());
  }
}
