package io.bhealth.model.metric;

import io.bhealth.model.Internal;
import java.util.List;
import java.util.stream.Stream;

/** A group of DogStatsD's metrics that a site can switch off. Each metric is in one. */
@Internal
public enum DogStatsdFamily {
  // The first that fits counts, so a narrow prefix stands before the wide one that holds it.
  IB_PORTS("infiniband.port.", "infiniband.port_state", "infiniband.port_phys_state"),
  IB_HW_COUNTERS("infiniband.rdma."),
  IB_COUNTERS("infiniband."),
  IB_ADAPTERS("bhealth.infiniband."),
  LSF_CLUSTERS("ibm_spectrum_lsf.can_connect", "ibm_spectrum_lsf.cluster."),
  LSF_GPUS("ibm_spectrum_lsf.gpu.", "ibm_spectrum_lsf.server.gpu."),
  LSF_HOSTS("ibm_spectrum_lsf.host."),
  LSF_SERVERS("ibm_spectrum_lsf.server."),
  LSF_LOAD("ibm_spectrum_lsf.load."),
  LSF_QUEUES("ibm_spectrum_lsf.queue."),
  LSF_SLOTS("ibm_spectrum_lsf.slots."),
  LSF_COMPLETED_JOBS("ibm_spectrum_lsf.job.completed."),
  LSF_JOBS("ibm_spectrum_lsf.job."),
  LSF_PERFMON("ibm_spectrum_lsf.perfmon."),
  BHEALTH("");

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> prefixes;

  DogStatsdFamily(String... prefixes) {
    this.prefixes = List.of(prefixes);
  }

  /** The family of the metric with this name in Datadog. */
  public static DogStatsdFamily of(String name) {
    return Stream.of(values())
        .filter(family -> family.prefixes.stream().anyMatch(name::startsWith))
        .findFirst()
        .orElseThrow();
  }
}
