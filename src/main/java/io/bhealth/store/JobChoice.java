package io.bhealth.store;

/** Some jobs, as a condition on a run's {@code job} with one parameter. */
record JobChoice(String condition, long key) {
  static JobChoice of(JobRow job) {
    return new JobChoice(" run.job = ? ", job.key());
  }

  /** Those that need judging again, up to and including one. */
  static JobChoice staleThrough(JobRow last) {
    return new JobChoice(
        " run.job IN (SELECT id FROM job WHERE stale = 1 AND id <= ?) ", last.key());
  }
}
