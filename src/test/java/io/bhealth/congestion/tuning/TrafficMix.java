package io.bhealth.congestion.tuning;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** A seeded day's work for the model: phases of one to three hours, each of one kind of traffic. */
final class TrafficMix {
  /** Windows of five minutes. */
  record Phase(int windows, List<ModelFlow> flows) {}

  private enum Kind {
    /** Many hosts send flat out to one, beside lighter traffic. */
    INCAST,
    TWO_INCASTS,
    /** Hosts of one leaf send to a neighbour, so no link between switches waits. */
    LOCAL_INCAST,
    /** Long messages that collide in passing, on links that all have room. */
    BURSTS,
    LIGHT
  }

  private static final int HOSTS = CreditFabric.HOSTS;
  private static final int PHASES = 8;

  private final Random random;
  private final List<ModelFlow> flows = new ArrayList<>();

  private TrafficMix(Random random) {
    this.random = random;
  }

  static List<Phase> of(long seed) {
    Random random = new Random(new SplittableRandom(seed).nextLong());
    List<Phase> phases = new ArrayList<>();
    for (int i = 0; i < PHASES; i++) {
      Kind kind = Kind.values()[random.nextInt(Kind.values().length)];
      phases.add(new Phase(12 + random.nextInt(25), new TrafficMix(random).make(kind)));
    }
    return phases;
  }

  /** What is asked of each link. Above 1 it is a root, and the flows that cross it feed a tree. */
  static double[] demand(List<ModelFlow> flows) {
    double[] demand = new double[CreditFabric.LINKS];
    flows.forEach(flow -> Arrays.stream(flow.path).forEach(link -> demand[link] += flow.rate));
    return demand;
  }

  private List<ModelFlow> make(Kind kind) {
    List<Integer> hosts = new ArrayList<>(IntStream.range(0, HOSTS).boxed().toList());
    Collections.shuffle(hosts, random);
    switch (kind) {
      case INCAST -> incast(hosts, 3 + random.nextInt(4));
      case TWO_INCASTS -> {
        incast(hosts, 2 + random.nextInt(2));
        incast(hosts, 2 + random.nextInt(2));
      }
      case LOCAL_INCAST -> {
        int leaf = hosts.get(0) / CreditFabric.PER_LEAF;
        hosts.sort(Comparator.comparing(host -> host / CreditFabric.PER_LEAF != leaf));
        incast(hosts, 2 + random.nextInt(2));
      }
      case BURSTS, LIGHT -> {}
    }
    double rate =
        kind == Kind.LIGHT ? 0.05 + 0.1 * random.nextDouble() : 0.2 + 0.2 * random.nextDouble();
    int message = kind == Kind.BURSTS ? 16 + random.nextInt(33) : 4 + random.nextInt(13);
    List<ModelFlow> others = new ArrayList<>();
    for (int from : hosts) {
      for (int tries = 0; tries < 2; tries++) {
        int to = hosts.get(random.nextInt(hosts.size()));
        ModelFlow flow = new ModelFlow(from, to, rate, message);
        double[] demand = demand(others);
        if (from != to && Arrays.stream(flow.path).allMatch(link -> demand[link] + rate <= 0.85)) {
          others.add(flow);
        }
      }
    }
    flows.addAll(others);
    return flows;
  }

  private void incast(List<Integer> free, int senders) {
    int receiver = free.remove(0);
    for (int i = 0; i < senders; i++) {
      flows.add(new ModelFlow(free.remove(0), receiver, 0.9, 16));
    }
  }
}
