package io.bhealth.congestion;

import static java.util.Objects.requireNonNull;

import io.bhealth.model.fabric.Forwarding;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The pairs of channels that some route between adapters takes one after the other. A spine's table
 * names every destination, also those that no leaf sends it, so routes are walked from the leaves.
 */
final class Turns {
  /** A switch with a table. Arrays, since a large fabric has ten million entries to walk. */
  private static final class Switch {
    final byte[] table;
    final @Nullable Switch[] next = new Switch[Forwarding.NO_ROUTE + 1];
    final @Nullable BitSet[] onward = new BitSet[Forwarding.NO_ROUTE + 1];
    int lastLid = -1;

    Switch(byte[] table) {
      this.table = table;
    }

    int port(int lid) {
      return lid < table.length ? Byte.toUnsignedInt(table[lid]) : Forwarding.NO_ROUTE;
    }
  }

  private final Map<String, Switch> switches = new HashMap<>();

  Turns(List<Channel> channels, Forwarding forwarding) {
    forwarding.tables().forEach((guid, table) -> switches.put(guid, new Switch(table)));
    Set<Switch> sources = new HashSet<>();
    Set<Integer> lids = new HashSet<>();
    for (Channel channel : channels) {
      Switch near = switches.get(channel.near.end().node());
      Switch far = switches.get(channel.far.end().node());
      int port = channel.near.end().port();
      if (channel.endsAtAdapter()) {
        lids.add(channel.far.lid());
      }
      if (near != null && far != null && port < Forwarding.NO_ROUTE) {
        near.next[port] = far;
        near.onward[port] = new BitSet();
      } else if (near != null && !channel.far.nodeName().contains("Aggregation Node")) {
        // An adapter, or a switch with no table, can send anything here.
        sources.add(near);
      }
    }
    lids.forEach(lid -> sources.forEach(source -> walk(source, lid)));
  }

  boolean has(Channel in, Channel out) {
    Switch near = switches.get(in.near.end().node());
    int port = in.near.end().port();
    BitSet onward = near == null || port >= Forwarding.NO_ROUTE ? null : near.onward[port];
    return onward != null && onward.get(out.near.end().port());
  }

  /** Stops where an earlier walk to this LID has been, which also ends any loop. */
  private static void walk(Switch source, int lid) {
    for (Switch at = source; at != null && at.lastLid != lid; ) {
      at.lastLid = lid;
      int port = at.port(lid);
      Switch next = at.next[port];
      if (next != null) {
        requireNonNull(at.onward[port]).set(next.port(lid));
      }
      at = next;
    }
  }
}
