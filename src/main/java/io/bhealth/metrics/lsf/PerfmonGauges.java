package io.bhealth.metrics.lsf;

import java.util.List;
import java.util.Locale;

/** The scheduler's own figures, each in the several forms that perfmon keeps. */
final class PerfmonGauges {
  private record Form(String datadog, String prometheus, String help) {}

  // To Prometheus, a name that ends in _total is a counter.
  private static final Form TOTAL = new Form("total", "overall", "since sampling began");
  private static final Form CURRENT = new Form("current", "current", "in the last period");
  private static final List<Form> FORMS =
      List.of(
          CURRENT,
          new Form("max", "max", "in the highest period"),
          new Form("min", "min", "in the lowest period"),
          new Form("avg", "avg", "in an average period"),
          TOTAL);

  static final Family ALL = new Family("perfmon", "perfmon");

  static {
    count("mbatchd.processed_requests", "Processed requests: mbatchd");
    count("jobs.queries", "Job information queries");
    count("host.queries", "Host information queries");
    count("queue.queries", "Queue information queries");
    count("jobs.submission_requests", "Job submission requests");
    count("jobs.submitted", "Jobs submitted");
    count("jobs.dispatched", "Jobs dispatched");
    count("jobs.completed", "Jobs completed");
    count("jobs.sent_remote", "Jobs sent to remote cluster");
    count("jobs.accepted_remote", "Jobs accepted from remote cluster");
    add("jobs.scheduling_interval", "Scheduling interval in second(s)", Unit.SECONDS, FORMS);
    count("scheduler.host_matches", "Matching host criteria");
    count("jobs.buckets", "Job buckets");
    count("jobs.reordered", "Jobs reordered");
    add("slots.utilization", "Slot utilization", Unit.PERCENT, List.of(CURRENT, TOTAL));
    add("memory.utilization", "Memory utilization", Unit.PERCENT, List.of(CURRENT, TOTAL));
  }

  private PerfmonGauges() {}

  private static void count(String name, String lsfName) {
    add(name, lsfName, Unit.NUMBER, FORMS);
  }

  private static void add(String name, String lsfName, Unit unit, List<Form> forms) {
    for (Form form : forms) {
      ALL.gauge(
          name + "." + form.datadog(),
          name.replace('.', '_') + "_" + form.prometheus(),
          lsfName + "/" + form.datadog().toUpperCase(Locale.ROOT),
          unit,
          lsfName + ", " + form.help() + ".");
    }
  }
}
