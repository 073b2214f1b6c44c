package io.bhealth.metrics.lsf;

import static io.bhealth.metrics.lsf.Unit.CELSIUS;
import static io.bhealth.metrics.lsf.Unit.MEGABYTES;
import static io.bhealth.metrics.lsf.Unit.NUMBER;
import static io.bhealth.metrics.lsf.Unit.OK;
import static io.bhealth.metrics.lsf.Unit.PERCENT;
import static io.bhealth.metrics.lsf.Unit.WATTS;

/** The gauges of each GPU, and of how a host's GPUs are allocated. */
final class GpuGauges {
  static final Family LOAD =
      new Family("gpu", "gpu")
          .tag("lsf_host", "HOST_NAME")
          .tag("gpu_id", "GPUID")
          .tag("gpu_model", "GPU_MODEL")
          .gauge("mode", "mode", "GPU_MODE", NUMBER, "Its compute mode; 0 is the default.")
          .gauge("temperature", "temperature", "GPU_TEMP", CELSIUS, "Its temperature.")
          .gauge("ecc", "ecc_errors", "GPU_ECC", NUMBER, "Its ECC errors.")
          .gauge("utilization", "utilization", "GPU_UT", PERCENT, "How busy it is.")
          .gauge("mem.utilization", "memory_utilization", "GPU_MUT", PERCENT, "Use of its memory.")
          .gauge("power", "power", "GPU_POWER", WATTS, "The power that it draws.")
          .gauge("mem.total", "memory", "GPU_MTOTAL", MEGABYTES, "Its memory.")
          .gauge("mem.used", "memory_used", "GPU_MUSED", MEGABYTES, "Its memory in use.")
          .gauge("pstate", "pstate", "GPU_PSTATE", NUMBER, "Its performance state.")
          .gauge("status", "ok", "GPU_STATUS", OK, "1 if it is ok, else 0.")
          .gauge("error", "error", "HAS_ERROR", NUMBER, "1 if it reports an error, else 0.");

  static final Family USE =
      new Family("server.gpu", "server")
          .tag("lsf_host", "HOST_NAME")
          .gauge("num_gpus", "gpus", "NGPUS", NUMBER, "The host's GPUs.")
          .gauge("num_gpus_alloc", "gpus_allocated", "NGPUS_ALLOC", NUMBER, "GPUs that jobs hold.")
          .gauge(
              "num_gpus_exclusive_alloc",
              "gpus_allocated_exclusive",
              "NGPUS_EXCL_ALLOC",
              NUMBER,
              "GPUs held in exclusive mode.")
          .gauge(
              "num_gpus_shared_alloc",
              "gpus_allocated_shared",
              "NGPUS_SHARED_ALLOC",
              NUMBER,
              "GPUs held in shared mode.")
          .gauge(
              "num_gpus_jexclusive_alloc",
              "gpus_allocated_job_exclusive",
              "NGPUS_SHARED_JEXCL_ALLOC",
              NUMBER,
              "GPUs in shared mode that one job holds alone.")
          .gauge(
              "num_gpus_exclusive_available",
              "gpus_available_exclusive",
              "NGPUS_EXCL_AVAIL",
              NUMBER,
              "GPUs free for exclusive use.")
          .gauge(
              "num_gpus_shared_available",
              "gpus_available_shared",
              "NGPUS_SHARED_AVAIL",
              NUMBER,
              "GPUs free for shared use.");

  private GpuGauges() {}
}
