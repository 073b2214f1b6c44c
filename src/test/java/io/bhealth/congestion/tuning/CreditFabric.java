package io.bhealth.congestion.tuning;

import io.bhealth.congestion.PortTraffic;
import io.bhealth.congestion.TrafficWindow;
import io.bhealth.model.Delta;
import io.bhealth.model.Labels;
import io.bhealth.model.fabric.FabricEnd;
import io.bhealth.model.fabric.FabricPort;
import io.bhealth.model.fabric.Forwarding;
import io.bhealth.sim.FatTree;
import io.bhealth.sim.FatTree.Level;
import io.bhealth.sim.FatTree.Node;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A model of 16 hosts on four leaves and two spines, packet by packet. A link sends one packet in a
 * slot, if it has a credit for the buffer at its far end. A switch port whose queue is over the
 * threshold sets FECN, unless it has just lacked credit itself; the BECN moves the flow up a linear
 * table of delays, and a timer moves it down. Nothing is dropped.
 */
final class CreditFabric {
  static final int HOSTS = 16;
  static final int PER_LEAF = 4;
  static final int LINKS = 48;
  static final int SLOTS = 1000;

  private static final int SPINES = 2;
  private static final int UP = 2 * HOSTS;
  private static final int DOWN = UP + 8;
  private static final int CREDITS = 16;
  private static final int RING = 128;
  private static final int BECN_DELAY = 8;
  private static final int CCTI_LIMIT = 127;

  /** Each step of the table adds this many slots between a flow's packets. */
  private static final double STEP_DELAY = 0.125;

  private static final int MARKED = 1 << 8;
  private static final FatTree TREE =
      new FatTree(HOSTS, PER_LEAF, SPINES, PER_LEAF + 1, FatTree.HDR, CreditFabric::node);
  private static final Forwarding ROUTES = TREE.forwarding();
  private static final Map<FabricEnd, FabricPort> PORTS =
      TREE.ports().stream().collect(Collectors.toMap(FabricPort::end, port -> port));

  private final SplittableRandom random;
  private final int[] credits = new int[LINKS];
  private final int[][] queues = new int[LINKS][RING];
  private final int[] heads = new int[LINKS];
  private final int[] tails = new int[LINKS];
  private final int[] starvedAt = new int[LINKS];
  private final int[] sent = new int[LINKS];
  private final int[] waited = new int[LINKS];
  private final int[] turns = new int[HOSTS];
  private final int[][] becns = new int[BECN_DELAY][HOSTS];
  private final int[] becnCounts = new int[BECN_DELAY];
  private final List<ModelFlow> flows = new ArrayList<>();
  private ModelFlow[][] bySource = new ModelFlow[HOSTS][0];
  private int slot;

  CreditFabric(long seed) {
    random = new SplittableRandom(seed);
  }

  /** The links that a flow crosses, by destination-based routing. */
  static int[] path(int from, int to) {
    int spine = to % SPINES;
    return from / PER_LEAF == to / PER_LEAF
        ? new int[] {from, HOSTS + to}
        : new int[] {
          from,
          UP + from / PER_LEAF * SPINES + spine,
          DOWN + to / PER_LEAF * SPINES + spine,
          HOSTS + to
        };
  }

  /** Starts other traffic, on an empty fabric. */
  void carry(List<ModelFlow> traffic) {
    flows.clear();
    flows.addAll(traffic);
    Arrays.setAll(
        bySource,
        host -> traffic.stream().filter(flow -> flow.path[0] == host).toArray(ModelFlow[]::new));
    for (int i = 0; i < flows.size(); i++) {
      flows.get(i).index = i;
    }
    Arrays.fill(credits, CREDITS);
    System.arraycopy(tails, 0, heads, 0, LINKS);
    Arrays.fill(becnCounts, 0);
    Arrays.fill(turns, 0);
  }

  /** Runs one window; a null setting is no congestion control. */
  void run(@Nullable Setting setting) {
    Arrays.fill(sent, 0);
    Arrays.fill(waited, 0);
    flows.forEach(ModelFlow::startWindow);
    for (int i = 0; i < SLOTS; i++) {
      slot++;
      notifySenders(setting);
      // Downstream first, so that a packet makes one hop in a slot.
      forward(HOSTS, UP, setting);
      forward(DOWN, LINKS, setting);
      forward(UP, DOWN, setting);
      for (int host = 0; host < HOSTS; host++) {
        inject(host);
      }
    }
  }

  private void notifySenders(@Nullable Setting setting) {
    int due = slot % BECN_DELAY;
    for (int i = 0; setting != null && i < becnCounts[due]; i++) {
      ModelFlow flow = flows.get(becns[due][i]);
      flow.ccti = Math.min(CCTI_LIMIT, flow.ccti + setting.cctiIncrease());
    }
    becnCounts[due] = 0;
    if (setting == null || slot % setting.cctiTimer() == 0) {
      for (ModelFlow flow : flows) {
        flow.ccti = Math.max(0, flow.ccti - 1);
      }
    }
  }

  private void forward(int first, int end, @Nullable Setting setting) {
    for (int link = first; link < end; link++) {
      int length = tails[link] - heads[link];
      if (length == 0) {
        continue;
      }
      if (credits[link] == 0) {
        waited[link]++;
        starvedAt[link] = slot;
        continue;
      }
      int packet = queues[link][heads[link]++ % RING];
      ModelFlow flow = flows.get(packet & 0xff);
      int hop = packet >> 9;
      credits[flow.path[hop - 1]]++;
      sent[link]++;
      if (setting != null
          && length > 2 * (16 - setting.threshold())
          && slot - starvedAt[link] > 1
          && random.nextInt(setting.markingRate() + 1) == 0) {
        packet |= MARKED;
      }
      if (hop + 1 < flow.path.length) {
        credits[link]--;
        enqueue(flow.path[hop + 1], packet + (1 << 9));
      } else {
        flow.delivered++;
        if ((packet & MARKED) != 0) {
          int due = slot % BECN_DELAY;
          becns[due][becnCounts[due]++] = flow.index;
        }
      }
    }
  }

  private void inject(int host) {
    ModelFlow[] own = bySource[host];
    ModelFlow chosen = null;
    int start = turns[host];
    for (int i = 0; i < own.length; i++) {
      int at = start + i < own.length ? start + i : start + i - own.length;
      ModelFlow flow = own[at];
      flow.offer(slot, random);
      if (flow.backlog == 0) {
        continue;
      }
      if (flow.notBefore > slot) {
        flow.throttled++;
      } else if (credits[host] == 0) {
        flow.blocked++;
      } else if (chosen == null) {
        chosen = flow;
        turns[host] = at + 1;
      }
      if (credits[host] == 0 && flow.notBefore <= slot && starvedAt[host] != slot) {
        starvedAt[host] = slot;
        waited[host]++;
      }
    }
    if (chosen != null) {
      chosen.backlog--;
      chosen.notBefore =
          (chosen.notBefore > slot - 1 ? chosen.notBefore + 1 : slot) + chosen.ccti * STEP_DELAY;
      credits[host]--;
      sent[host]++;
      enqueue(chosen.path[1], chosen.index | 1 << 9);
    }
  }

  private void enqueue(int link, int packet) {
    queues[link][tails[link]++ % RING] = packet;
  }

  /** All that the product is shown: each port's data and wait, scaled to the window, and routes. */
  TrafficWindow counters(Instant from, Instant to) {
    double bytesPerSlot = 200.0 / 8 * Duration.between(from, to).toNanos() / SLOTS;
    List<PortTraffic> ports = new ArrayList<>();
    for (int link = 0; link < LINKS; link++) {
      ports.add(
          new PortTraffic(
              PORTS.get(start(link)),
              Delta.of((long) (sent[link] * bytesPerSlot), false),
              Delta.of(
                  (long) (waited[link] * bytesPerSlot / PortTraffic.bytesPerTick(FatTree.HDR)),
                  false)));
    }
    return new TrafficWindow(from, to, ports, ROUTES, false);
  }

  private static Node node(Level level, int number) {
    String name = Labels.of(level) + (number - 1);
    return new Node(name, name, level == Level.HOST ? number : 0, name);
  }

  private static FabricEnd start(int link) {
    if (link < HOSTS) {
      return new FabricEnd("host" + link, 1);
    }
    if (link < UP) {
      return new FabricEnd("leaf" + (link - HOSTS) / PER_LEAF, link % PER_LEAF + 1);
    }
    return link < DOWN
        ? new FabricEnd("leaf" + (link - UP) / SPINES, PER_LEAF + 1 + link % SPINES)
        : new FabricEnd("spine" + link % SPINES, (link - DOWN) / SPINES + 1);
  }
}
