package io.bhealth.congestion.tuning;

import io.bhealth.congestion.tuning.Phase.HotSpot;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** Plays a hot spot's contributors. */
final class Rounds {
  private final HotSpot plan;
  private final ModelFlow[][] byReceiver;
  private int turn;
  private int startsAt;

  /** What the flows of this turn will have delivered, ever, when its round ends. */
  private int goal;

  private int busySlots;
  private int deliveredEarlier;

  Rounds(HotSpot plan, SplittableRandom random) {
    this.plan = plan;
    this.byReceiver =
        plan.receivers().stream()
            .map(
                to ->
                    plan.senders().stream()
                        .map(from -> new ModelFlow(from, to))
                        .toArray(ModelFlow[]::new))
            .toArray(ModelFlow[][]::new);
    this.startsAt = random.nextInt(plan.pause() + 1);
  }

  List<ModelFlow> flows() {
    return Arrays.stream(byReceiver).flatMap(Arrays::stream).toList();
  }

  void step(int slot) {
    if (slot < startsAt) {
      return;
    }
    ModelFlow[] flows = byReceiver[turn];
    if (slot == startsAt) {
      goal = delivered(flows) + flows.length * plan.packets();
      for (ModelFlow flow : flows) {
        flow.backlog = plan.packets();
      }
    }
    busySlots++;
    if (delivered(flows) == goal) {
      turn = (turn + 1) % byReceiver.length;
      startsAt = slot + 1 + plan.pause();
    }
  }

  void startMeasuring() {
    busySlots = 0;
    deliveredEarlier = delivered();
  }

  /** The time that the receiver needs for what arrived, over the time that the rounds took. */
  double speed() {
    return (delivered() - deliveredEarlier) / plan.drain() / busySlots;
  }

  private int delivered() {
    return Arrays.stream(byReceiver).mapToInt(Rounds::delivered).sum();
  }

  private static int delivered(ModelFlow[] flows) {
    int sum = 0;
    for (ModelFlow flow : flows) {
      sum += flow.delivered;
    }
    return sum;
  }
}
