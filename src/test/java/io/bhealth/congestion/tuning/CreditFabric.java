package io.bhealth.congestion.tuning;

import static io.bhealth.congestion.tuning.ModelLinks.COUNT;
import static io.bhealth.congestion.tuning.ModelLinks.DOWN;
import static io.bhealth.congestion.tuning.ModelLinks.HOSTS;
import static io.bhealth.congestion.tuning.ModelLinks.UP;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A fabric, packet by packet. A link sends one packet in a slot, if it has a credit for the buffer
 * at its far end. A switch port whose queue is over the threshold sets FECN, unless it has just
 * lacked credit itself; ports that face an adapter mark even then, as under a victim mask. Nothing
 * is dropped.
 */
final class CreditFabric {
  /** Twice as long again is then measured. */
  static final Duration WARM_UP = Duration.ofMillis(2);

  private static final int CREDITS = 16;
  private static final int RING = 128;
  private static final int BECN_DELAY = 8;

  // A packet is an int: its flow, whether it is marked, and how many links it has crossed.
  private static final int FLOW = 0xff;
  private static final int MARKED = 1 << 8;
  private static final int HOP = 1 << 9;

  private final @Nullable Setting setting;
  private final SplittableRandom marking;
  private final Messages[] bystanders;
  private final Rounds[] hotSpots;
  private final ModelFlow[] flows;
  private final int[][] bySource = new int[HOSTS][];
  private final int[] turns = new int[HOSTS];
  private final int[] credits = new int[COUNT];
  private final int[] queues = new int[COUNT * RING];
  private final int[] heads = new int[COUNT];
  private final int[] tails = new int[COUNT];
  private final int[] starvedAt = new int[COUNT];
  private final int[] sent = new int[COUNT];
  private final int[] waited = new int[COUNT];
  private final int[][] becns = new int[BECN_DELAY][HOSTS];
  private final int[] becnCounts = new int[BECN_DELAY];

  /** By link: the slots that its receiver takes for a packet, and when it can take the next. */
  private final double[] drainSlots = new double[UP];

  private final double[] drainedAt = new double[UP];

  /** A bit for each link with a queue. */
  private long queued;

  private int slot;

  private CreditFabric(Phase phase, @Nullable Setting setting, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    this.setting = setting;
    // Streams of their own, so that every setting meets the same messages.
    marking = random.split();
    bystanders =
        phase.bystanders().stream()
            .map(plan -> new Messages(plan, random.split()))
            .toArray(Messages[]::new);
    hotSpots =
        phase.hotSpots().stream().map(plan -> new Rounds(plan, random)).toArray(Rounds[]::new);
    flows =
        Stream.concat(
                Arrays.stream(bystanders).map(one -> one.flow),
                Arrays.stream(hotSpots).flatMap(one -> one.flows().stream()))
            .toArray(ModelFlow[]::new);
    Arrays.setAll(
        bySource,
        host -> IntStream.range(0, flows.length).filter(i -> flows[i].path[0] == host).toArray());
    Arrays.fill(credits, CREDITS);
    Arrays.fill(drainSlots, 1);
    for (Phase.HotSpot spot : phase.hotSpots()) {
      spot.receivers().forEach(host -> drainSlots[HOSTS + host] = 1 / spot.drain());
    }
  }

  /**
   * Runs a phase from an empty fabric.
   *
   * @param setting null for no congestion control
   * @param seed of the marking and of the messages' times
   */
  static Sample sample(Phase phase, @Nullable Setting setting, long seed, Duration warmUp) {
    CreditFabric fabric = new CreditFabric(phase, setting, seed);
    int slots = (int) ModelLinks.slots(warmUp);
    fabric.run(slots);
    return fabric.measure(2 * slots);
  }

  private Sample measure(int slots) {
    Arrays.fill(sent, 0);
    Arrays.fill(waited, 0);
    for (Messages one : bystanders) {
      one.offered = 0;
      one.flow.delivered = 0;
    }
    Arrays.stream(hotSpots).forEach(Rounds::startMeasuring);
    run(slots);
    double offered = Arrays.stream(bystanders).mapToInt(one -> one.offered).sum();
    int delivered = Arrays.stream(bystanders).mapToInt(one -> one.flow.delivered).sum();
    return new Sample(
        offered == 0 ? OptionalDouble.empty() : OptionalDouble.of(delivered / offered),
        Arrays.stream(hotSpots).mapToDouble(Rounds::speed).average(),
        shares(sent, slots),
        shares(waited, slots));
  }

  private static List<Double> shares(int[] counts, double slots) {
    return Arrays.stream(counts).mapToObj(count -> count / slots).toList();
  }

  private void run(int slots) {
    for (int end = slot + slots; slot < end; slot++) {
      step();
    }
  }

  private void step() {
    notifySenders();
    for (Messages one : bystanders) {
      one.step(slot);
    }
    for (Rounds one : hotSpots) {
      one.step(slot);
    }
    // Downstream first, so that a packet makes one hop in a slot.
    for (long left = queuedOf(HOSTS, UP); left != 0; left &= left - 1) {
      deliver(Long.numberOfTrailingZeros(left));
    }
    for (long left = queuedOf(DOWN, COUNT); left != 0; left &= left - 1) {
      forward(Long.numberOfTrailingZeros(left));
    }
    for (long left = queuedOf(UP, DOWN); left != 0; left &= left - 1) {
      forward(Long.numberOfTrailingZeros(left));
    }
    for (int host = 0; host < HOSTS; host++) {
      inject(host);
    }
  }

  private long queuedOf(int first, int end) {
    return queued & ((1L << end) - (1L << first));
  }

  private void notifySenders() {
    int due = slot % BECN_DELAY;
    for (int i = 0; setting != null && i < becnCounts[due]; i++) {
      flows[becns[due][i]].slowDown(slot, setting);
    }
    becnCounts[due] = 0;
  }

  private void deliver(int link) {
    if (drainedAt[link] > slot) {
      waited[link]++;
      return;
    }
    drainedAt[link] = (drainedAt[link] > slot - 1 ? drainedAt[link] : slot) + drainSlots[link];
    int packet = dequeue(link, true);
    flows[packet & FLOW].delivered++;
    if ((packet & MARKED) != 0) {
      int due = slot % BECN_DELAY;
      becns[due][becnCounts[due]++] = packet & FLOW;
    }
  }

  private void forward(int link) {
    if (credits[link] == 0) {
      waited[link]++;
      starvedAt[link] = slot;
      return;
    }
    credits[link]--;
    enqueue(dequeue(link, slot - starvedAt[link] > 1) + HOP);
  }

  private void inject(int host) {
    int[] own = bySource[host];
    for (int i = 0, at = turns[host]; i < own.length; i++) {
      int flow = own[at];
      at = at + 1 == own.length ? 0 : at + 1;
      if (flows[flow].isReady(slot)) {
        if (credits[host] == 0) {
          waited[host]++;
        } else {
          flows[flow].send(slot);
          turns[host] = at;
          credits[host]--;
          sent[host]++;
          enqueue(flow + HOP);
        }
        return;
      }
    }
  }

  private void enqueue(int packet) {
    int link = flows[packet & FLOW].path[packet / HOP];
    queues[link * RING + (tails[link]++ & (RING - 1))] = packet;
    queued |= 1L << link;
  }

  private int dequeue(int link, boolean mayMark) {
    int length = tails[link] - heads[link];
    int packet = queues[link * RING + (heads[link]++ & (RING - 1))];
    if (length == 1) {
      queued &= ~(1L << link);
    }
    credits[flows[packet & FLOW].path[packet / HOP - 1]]++;
    sent[link]++;
    boolean marks =
        mayMark
            && setting != null
            && length > 2 * (16 - setting.threshold())
            && marking.nextInt(setting.markingRate() + 1) == 0;
    return marks ? packet | MARKED : packet;
  }
}
