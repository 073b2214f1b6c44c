package io.bhealth.congestion.tuning;

import static io.bhealth.congestion.tuning.ModelLinks.HOSTS;
import static io.bhealth.congestion.tuning.ModelLinks.PER_LEAF;

import io.bhealth.congestion.tuning.Phase.Bystander;
import io.bhealth.congestion.tuning.Phase.HotSpot;
import io.bhealth.congestion.tuning.Phase.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** A seeded day's work for the model: each kind of traffic once, for one to three hours. */
final class TrafficMix {
  /** 1 GiB, which outlasts a sample. */
  private static final int LONG_TRANSFER = 1 << 18;

  /** The most that the bystanders together ask of a link. */
  private static final double ROOM = 0.85;

  private final Random random;
  private final List<Integer> free = new ArrayList<>(IntStream.range(0, HOSTS).boxed().toList());

  private TrafficMix(Random random) {
    this.random = random;
    Collections.shuffle(free, random);
  }

  static List<Phase> of(long seed) {
    Random random = new Random(new SplittableRandom(seed).nextLong());
    List<Kind> kinds = Arrays.asList(Kind.values());
    Collections.shuffle(kinds, random);
    return kinds.stream().map(kind -> new TrafficMix(random).make(kind)).toList();
  }

  private Phase make(Kind kind) {
    List<HotSpot> hotSpots =
        switch (kind) {
          case INCAST -> List.of(hotSpot(between(3, 6), 1, 1));
          case TWO_INCASTS -> List.of(hotSpot(between(2, 3), 1, 1), hotSpot(between(2, 3), 1, 1));
          case LOCAL_INCAST -> {
            int leaf = free.get(0) / PER_LEAF;
            free.sort(Comparator.comparing(host -> host / PER_LEAF != leaf));
            yield List.of(hotSpot(between(2, 3), 1, 1));
          }
          case SLOW_RECEIVER -> List.of(hotSpot(between(1, 3), 1, random.nextDouble(0.25, 0.6)));
          case MOVING_HOT_SPOT -> List.of(hotSpot(between(3, 5), 3, 1));
          case BURSTS, LIGHT -> List.of();
        };
    boolean alone = !hotSpots.isEmpty() && random.nextInt(4) == 0;
    return new Phase(kind, 5 * between(12, 36), hotSpots, alone ? List.of() : bystanders(kind));
  }

  private HotSpot hotSpot(int senders, int receivers, double drain) {
    List<Integer> to = take(receivers);
    List<Integer> from = take(senders);
    if (receivers == 1 && random.nextBoolean()) {
      return new HotSpot(from, to, LONG_TRANSFER, 0, drain);
    }
    int packets = 64 << random.nextInt(4);
    return new HotSpot(from, to, packets, random.nextInt(senders * packets), drain);
  }

  private List<Bystander> bystanders(Kind kind) {
    double rate = kind == Kind.LIGHT ? random.nextDouble(0.05, 0.15) : random.nextDouble(0.2, 0.4);
    int message = kind == Kind.BURSTS ? between(16, 48) : between(4, 16);
    double[] demand = new double[ModelLinks.COUNT];
    List<Bystander> flows = new ArrayList<>();
    for (int from : free) {
      for (int tries = 0; tries < 2; tries++) {
        int to = free.get(random.nextInt(free.size()));
        int[] path = ModelLinks.path(from, to);
        if (from != to && Arrays.stream(path).allMatch(link -> demand[link] + rate <= ROOM)) {
          Arrays.stream(path).forEach(link -> demand[link] += rate);
          flows.add(new Bystander(from, to, rate, message));
        }
      }
    }
    return flows;
  }

  private List<Integer> take(int hosts) {
    List<Integer> taken = List.copyOf(free.subList(0, hosts));
    free.removeAll(taken);
    return taken;
  }

  private int between(int least, int most) {
    return random.nextInt(least, most + 1);
  }
}
