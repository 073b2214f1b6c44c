package io.bhealth.metrics.lsf;

import static io.bhealth.metrics.lsf.Unit.MEGABYTES;
import static io.bhealth.metrics.lsf.Unit.NUMBER;
import static io.bhealth.metrics.lsf.Unit.PERCENT;
import static io.bhealth.metrics.lsf.Unit.SECONDS;
import static io.bhealth.metrics.lsf.Unit.SECONDS_LEFT;
import static io.bhealth.metrics.lsf.Unit.is;

/** The gauges of single jobs. */
final class JobGauges {
  static final Family UNFINISHED =
      new Family("job", "job")
          .tag("job_id", "JOBID")
          .tag("full_job_id", "FULL_ID")
          .tag("status", "STAT")
          .tag("queue", "QUEUE")
          .tag("user", "USER")
          .tag("project", "PROJ_NAME")
          .tag("from_host", "FROM_HOST")
          .tag("exec_host", "EXEC_HOST")
          .gauge("run_time", "run", "RUN_TIME", SECONDS, "How long the job has run.")
          .gauge("cpu_used", "cpu", "CPU_USED", SECONDS, "Its CPU time so far.")
          .gauge("mem", "memory", "MEM", MEGABYTES, "Its resident memory.")
          .gauge(
              "time_left", "time_left", "TIME_LEFT", SECONDS_LEFT, "Time to its limit or estimate.")
          .gauge("swap", "swap", "SWAP", MEGABYTES, "Its virtual memory.")
          .gauge(
              "idle_factor",
              "idle_factor",
              "IDLE_FACTOR",
              NUMBER,
              "Its CPU time over its run time.")
          .gauge(
              "percent_complete",
              "complete",
              "%COMPLETE",
              PERCENT,
              "Its limit or estimate used up.");

  static final Family COMPLETED =
      new Family("job.completed", "job_completed")
          .tag("job_id", "JOBID")
          .tag("task_id", "TASK")
          .tag("user", "USER")
          .tag("job_name", "JOB_NAME")
          .gauge("pending", "pending", "PEND", SECONDS, "How long the job was pending.")
          .gauge("pending_user_suspended", "held", "PSUSP", SECONDS, "Suspended while pending.")
          .gauge("running", "running", "RUN", SECONDS, "How long it ran.")
          .gauge("user_suspended", "user_suspended", "USUSP", SECONDS, "Suspended by a user.")
          .gauge("system_suspended", "system_suspended", "SSUSP", SECONDS, "Suspended by LSF.")
          .gauge("unknown", "unknown", "UNKWN", SECONDS, "How long its state was unknown.")
          .gauge("total", "turnaround", "TOTAL", SECONDS, "From its submission to its end.");

  static final Family DETAILS =
      new Family("job.completed.details", "job_completed")
          .fromText()
          .tag("job_id", "JOBID")
          .tag("full_job_id", "FULL_ID")
          .tag("task_id", "TASK")
          .tag("job_name", "JOB_NAME")
          .tag("user", "USER")
          .tag("project", "PROJ_NAME")
          .tag("from_host", "FROM_HOST")
          .tag("lsf_queue", "QUEUE")
          .tag("exec_host", "EXEC_HOST")
          .gauge("success", "success", "OUTCOME", is("success"), "1 if the job succeeded, else 0.")
          .status("OUTCOME", "Always 1, with the status success or failure.")
          .gauge("exit_code", "exit_code", "EXIT_CODE", NUMBER, "Its exit code.")
          .gauge("cpu_time", "cpu", "CPU_TIME", SECONDS, "Its CPU time.")
          .gauge("max_memory", "max_memory", "MAX MEM", MEGABYTES, "Its peak memory.")
          .gauge("avg_memory", "avg_memory", "AVG MEM", MEGABYTES, "Its average memory.")
          .gauge(
              "mem_efficiency",
              "memory_efficiency",
              "MEM EFFICIENCY",
              PERCENT,
              "Its peak memory over what it reserved.")
          .gauge("cpu_peak", "cpu_peak", "CPU PEAK", NUMBER, "The most CPUs that it used.")
          .gauge(
              "cpu_peak_duration",
              "cpu_peak_duration",
              "CPU PEAK DURATION",
              SECONDS,
              "The duration that LSF gives for that peak.")
          .gauge(
              "cpu_average_efficiency",
              "cpu_average_efficiency",
              "CPU AVERAGE EFFICIENCY",
              PERCENT,
              "Its average CPU use over what it asked for.")
          .gauge(
              "cpu_peak_efficiency",
              "cpu_peak_efficiency",
              "CPU PEAK EFFICIENCY",
              PERCENT,
              "Its peak CPU use over what it asked for.");

  private JobGauges() {}
}
