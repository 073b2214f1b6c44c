package io.bhealth.config;

import io.bhealth.judge.HostJudge;
import io.bhealth.judge.JobJudge;

/** The judges that a configuration sets up, so that poller and reports judge alike. */
public final class Judges {
  private Judges() {}

  public static HostJudge ofHosts(Config config) {
    return new HostJudge(
        config.limits(),
        config.links(),
        config.closing().maxAge(),
        config.host().silentAfter(),
        config.verifyMinLoad());
  }

  public static JobJudge ofJobs(Config config) {
    return new JobJudge(config.limits(), config.host().excludeCounters(), config.links());
  }
}
