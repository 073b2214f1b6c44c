package io.bhealth.congestion.tuning;

import io.bhealth.congestion.tuning.Phase.Bystander;
import java.util.SplittableRandom;

/** Plays a bystander. It keeps two messages at most, so what it cannot send is lost work. */
final class Messages {
  final ModelFlow flow;

  /** In packets. */
  int offered;

  private final Bystander plan;
  private final SplittableRandom random;
  private int next;

  Messages(Bystander plan, SplittableRandom random) {
    this.plan = plan;
    this.random = random;
    this.flow = new ModelFlow(plan.from(), plan.to());
    this.next = random.nextInt(gap());
  }

  void step(int slot) {
    if (slot >= next) {
      next = slot + gap();
      offered += plan.message();
      flow.backlog = Math.min(flow.backlog + plan.message(), 2 * plan.message());
    }
  }

  private int gap() {
    return (int) Math.round(plan.message() / plan.rate() * random.nextDouble(0.5, 1.5));
  }
}
