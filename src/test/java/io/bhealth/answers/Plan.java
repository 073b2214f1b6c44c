package io.bhealth.answers;

/**
 * What a site plays. Any four seeds in a row have each pairing of hooks and mode.
 *
 * @param everyTimer whether hosts also take the timer's samples that can have no news
 */
record Plan(long seed, int jobs, boolean everyTimer) {
  private static final int JOBS = 2_500;

  static Plan whole(long seed, boolean everyTimer) {
    return new Plan(seed, JOBS, everyTimer);
  }

  /** IBM's LSF has them. Volclava runs hooks on a job's first host only. */
  boolean hostHooks() {
    return seed % 2 == 0;
  }

  /** Otherwise bhealth observes, and a bad host gets jobs until the administrator comes. */
  boolean enforces() {
    return seed / 2 % 2 == 0;
  }

  String describe() {
    return (hostHooks() ? "hooks on every host" : "hooks on the first host")
        + (enforces() ? ", enforce" : ", observe");
  }
}
