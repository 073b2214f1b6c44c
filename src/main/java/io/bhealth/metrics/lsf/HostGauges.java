package io.bhealth.metrics.lsf;

import static io.bhealth.metrics.lsf.Unit.KILOBYTES_A_SECOND;
import static io.bhealth.metrics.lsf.Unit.MEGABYTES;
import static io.bhealth.metrics.lsf.Unit.MINUTES;
import static io.bhealth.metrics.lsf.Unit.NUMBER;
import static io.bhealth.metrics.lsf.Unit.OK;
import static io.bhealth.metrics.lsf.Unit.SHARE;
import static io.bhealth.metrics.lsf.Unit.is;

/** The gauges of hosts: what they have, their load and their slots. */
final class HostGauges {
  static final Family HARDWARE =
      new Family("host", "host")
          .tag("lsf_host", "HOST_NAME")
          .tag("host_type", "TYPE")
          .tag("host_model", "MODEL")
          .gauge("cpu_factor", "cpu_factor", "CPUF", NUMBER, "Its relative CPU speed.")
          .gauge("num_cpus", "cpus", "NCPUS", NUMBER, "Its CPUs, as LSF counts them.")
          .gauge("max_mem", "memory", "MAXMEM", MEGABYTES, "Its memory.")
          .gauge("max_swap", "swap", "MAXSWP", MEGABYTES, "Its swap space.")
          .gauge(
              "is_server",
              "server",
              "SERVER",
              is("yes|dyn", "yes"),
              "1 for a server, 0 for a client.")
          .gauge("num_procs", "processors", "NPROCS", NUMBER, "Its physical processors.")
          .gauge("num_cores", "cores_per_processor", "NCORES", NUMBER, "Cores in a processor.")
          .gauge("num_threads", "threads_per_core", "NTHREADS", NUMBER, "Threads in a core.")
          .gauge("max_temp", "tmp", "MAXTMP", MEGABYTES, "The size of its /tmp.");

  static final Family LOAD =
      new Family("load", "load")
          .tag("lsf_host", "HOST_NAME")
          .gauge("status", "ok", "STATUS", OK, "1 if LIM calls the host ok, else 0.")
          .gauge(
              "cpu.run_queue_length.15s", "run_queue_15s", "R15S", NUMBER, "Run queue over 15 s.")
          .gauge("cpu.run_queue_length.1m", "run_queue_1m", "R1M", NUMBER, "Run queue over 1 min.")
          .gauge(
              "cpu.run_queue_length.15m", "run_queue_15m", "R15M", NUMBER, "Run queue over 15 min.")
          .gauge("cpu.utilization", "cpu_utilization", "UT", SHARE, "CPU use over 1 min.")
          .gauge("mem.paging_rate", "pages_per_second", "PG", NUMBER, "Paging over 1 min.")
          .gauge("disk.io", "disk_io", "IO", KILOBYTES_A_SECOND, "Disk traffic over 1 min.")
          .gauge("login_users", "login_users", "LS", NUMBER, "Users logged in.")
          .gauge("idle_time", "idle", "IT", MINUTES, "Time since a user last typed.")
          .gauge("mem.free", "tmp_available", "TMP", MEGABYTES, "Free space in /tmp.")
          .gauge("mem.available_swap", "swap_available", "SWP", MEGABYTES, "Free swap space.")
          .gauge("mem.available_ram", "memory_available", "MEM", MEGABYTES, "Free memory.");

  static final Family SERVERS =
      new Family("server", "server")
          .tag("lsf_host", "HOST_NAME")
          .gauge(
              "status", "ok", "STATUS", OK, "1 if the host takes jobs; 0 if closed, full or down.")
          .gauge("slots_per_user", "max_slots_per_user", "JL_U", NUMBER, "Its limit for a user.")
          .gauge("max_jobs", "max_slots", "MAX", NUMBER, "Its limit of slots.")
          .gauge("num_jobs", "job_slots", "NJOBS", NUMBER, "Slots of all its jobs.")
          .gauge("running", "running_slots", "RUN", NUMBER, "Slots of its running jobs.")
          .gauge(
              "suspended", "system_suspended_slots", "SSUSP", NUMBER, "Slots that LSF suspended.")
          .gauge(
              "user_suspended",
              "user_suspended_slots",
              "USUSP",
              NUMBER,
              "Slots that users suspended.")
          .gauge("reserved", "reserved_slots", "RSV", NUMBER, "Slots reserved for pending jobs.");

  private HostGauges() {}
}
