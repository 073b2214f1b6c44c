package io.bhealth.campaign;

import java.util.List;
import java.util.SplittableRandom;

/** Seeded draws. Each episode has its own, so that no checker's actions change another's days. */
public final class Dice {
  private final SplittableRandom random;

  public Dice(long seed) {
    random = new SplittableRandom(seed);
  }

  public Dice fork() {
    return new Dice(random.nextLong());
  }

  public boolean chance(double probability) {
    return random.nextDouble() < probability;
  }

  public <T> T oneOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** Both ends included. */
  public int between(int least, int most) {
    return random.nextInt(least, most + 1);
  }

  public double logUniform(double least, double most) {
    return Math.exp(random.nextDouble(Math.log(least), Math.log(most)));
  }

  /** The whole minutes until the next of some events that come at random. */
  public int gap(double mean) {
    return 1 + (int) (mean * random.nextExponential());
  }

  public double gaussian() {
    return random.nextGaussian();
  }

  public long poisson(double mean) {
    if (mean > 50) {
      return Math.max(0, Math.round(random.nextGaussian(mean, Math.sqrt(mean))));
    }
    long count = 0;
    for (double at = random.nextExponential(); at < mean; at += random.nextExponential()) {
      count++;
    }
    return count;
  }
}
