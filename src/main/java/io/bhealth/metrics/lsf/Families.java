package io.bhealth.metrics.lsf;

import io.bhealth.model.LsfSource;

/** Each source's gauges. */
final class Families {
  private Families() {}

  static Family of(LsfSource source) {
    return switch (source) {
      case LSCLUSTERS -> ClusterGauges.CLUSTERS;
      case LSHOSTS -> HostGauges.HARDWARE;
      case BHOSTS -> HostGauges.SERVERS;
      case LSLOAD -> HostGauges.LOAD;
      case BQUEUES -> ClusterGauges.QUEUES;
      case BSLOTS -> ClusterGauges.SLOTS;
      case BJOBS -> JobGauges.UNFINISHED;
      case LSLOAD_GPU -> GpuGauges.LOAD;
      case BHOSTS_GPU -> GpuGauges.USE;
      case BADMIN_PERFMON -> PerfmonGauges.ALL;
      case BHIST -> JobGauges.COMPLETED;
      case BHIST_DETAILS -> JobGauges.DETAILS;
    };
  }
}
