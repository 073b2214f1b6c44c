package io.bhealth.metrics.lsf;

import static io.bhealth.metrics.lsf.Unit.NUMBER;
import static io.bhealth.metrics.lsf.Unit.OK;
import static io.bhealth.metrics.lsf.Unit.SECONDS;
import static io.bhealth.metrics.lsf.Unit.is;

/** The gauges of clusters, queues and backfill slots. */
final class ClusterGauges {
  static final Family CLUSTERS =
      new Family("cluster", "cluster")
          .tag("lsf_cluster", "CLUSTER_NAME")
          .tag("lsf_management_host", "MASTER_HOST")
          .tag("lsf_admin", "ADMIN")
          .gauge("status", "ok", "STATUS", OK, "1 if the cluster is ok, else 0.")
          .gauge("hosts", "hosts", "HOSTS", NUMBER, "Hosts in the cluster.")
          .gauge("servers", "servers", "SERVERS", NUMBER, "Server hosts in the cluster.");

  static final Family QUEUES =
      new Family("queue", "queue")
          .tag("queue_name", "QUEUE_NAME")
          .gauge("priority", "priority", "PRIORITY", NUMBER, "The queue's priority.")
          .gauge("is_open", "open", "STATUS", is("open:.*"), "1 if it accepts jobs, else 0.")
          .gauge("is_active", "active", "STATUS", is(".*:active"), "1 if it starts jobs, else 0.")
          .gauge("max_jobs", "max_slots", "MAX", NUMBER, "Its limit of slots.")
          .gauge("max_jobs_per_user", "max_slots_per_user", "JL_U", NUMBER, "Its limit for a user.")
          .gauge(
              "max_jobs_per_processor",
              "max_slots_per_processor",
              "JL_P",
              NUMBER,
              "Its limit for a CPU.")
          .gauge("max_jobs_per_host", "max_slots_per_host", "JL_H", NUMBER, "Its limit for a host.")
          .gauge("num_job_slots", "job_slots", "NJOBS", NUMBER, "Slots of all its jobs.")
          .gauge("pending", "pending_slots", "PEND", NUMBER, "Slots of its pending jobs.")
          .gauge("running", "running_slots", "RUN", NUMBER, "Slots of its running jobs.")
          .gauge("suspended", "suspended_slots", "SUSP", NUMBER, "Slots of its suspended jobs.");

  static final Family SLOTS =
      new Family("slots", "backfill")
          .gauge(
              "backfill.available",
              "slots",
              "SLOTS",
              NUMBER,
              "Slots in the widest backfill window.")
          .gauge(
              "runtime_limit", "runtime_limit", "RUNTIME", SECONDS, "How long that window lasts.");

  private ClusterGauges() {}
}
