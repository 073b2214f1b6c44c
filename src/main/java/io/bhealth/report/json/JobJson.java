package io.bhealth.report.json;

import io.bhealth.judge.Dispatch;
import io.bhealth.judge.HostRun;
import io.bhealth.judge.PortNotices;
import io.bhealth.judge.Sampling;
import io.bhealth.model.Internal;
import io.bhealth.model.JobId;
import io.bhealth.model.Labels;
import io.bhealth.model.OtherCause;
import io.bhealth.model.PortWindow;
import io.bhealth.model.RunWindow;
import io.bhealth.model.Traffic;
import io.bhealth.model.Verdict;
import io.bhealth.model.fabric.NoticeReading;
import io.bhealth.model.fabric.NoticeStep;
import io.bhealth.model.json.DecisionJson;
import io.bhealth.model.json.FindingJson;
import io.bhealth.model.json.Json;
import io.bhealth.report.Advice;
import io.bhealth.report.Answers;
import io.bhealth.report.JobAnswer;
import io.bhealth.report.JobLink;
import io.bhealth.report.JobRun;
import io.bhealth.report.SweepListing;
import io.bhealth.store.JobSummary;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The JSON of {@code job} and {@code jobs}. Every field is always there, and null if unknown. */
public final class JobJson {
  private JobJson() {}

  public static Map<String, Object> write(JobAnswer.Single job) {
    Map<String, Object> json = run(job.latest());
    json.putAll(write(job.summary()));
    json.put("summary", Answers.of(job, ZoneId.systemDefault()));
    json.put("refused", job.latest().dispatch().wasRefused());
    json.put("advice", Json.list(Advice.on(job), Values::advice));
    List<Object> earlier = new ArrayList<>();
    for (JobRun run : job.earlier()) {
      Map<String, Object> one = run(run);
      one.put("run", earlier.size() + 2);
      earlier.add(one);
    }
    json.put("earlier_runs", earlier);
    return json;
  }

  /** One run alone, unless it is the latest. */
  @Internal
  public static Map<String, Object> write(JobAnswer.Single job, int run) {
    Map<String, Object> json = write(job.only(run));
    json.put("run", run);
    return json;
  }

  public static Map<String, Object> write(JobAnswer.Expired expired) {
    Map<String, Object> json = write(expired.job());
    json.put("detail_expired", true);
    json.put("summary", JobAnswer.Expired.EXPLANATION);
    for (String list :
        List.of(
            "findings",
            "advice",
            "actions",
            "hosts",
            "output",
            "output_peers",
            "earlier_runs",
            "other_causes")) {
      json.put(list, List.of());
    }
    return json;
  }

  public static Map<String, Object> write(JobAnswer.Array array) {
    Map<String, Integer> counts = new LinkedHashMap<>();
    Map<Verdict, Integer> present = array.counts();
    for (Verdict verdict : Verdict.values()) {
      counts.put(Labels.of(verdict), present.getOrDefault(verdict, 0));
    }
    JobSummary any = array.representative();
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("job_id", array.id());
    json.put("job_index", 0);
    json.put("user", any.user());
    json.put("queue", any.queue());
    json.put("verdict", Labels.of(array.verdict()));
    json.put("summary", Answers.of(array));
    json.put("running", array.isRunning());
    json.put("start", Values.time(array.start()));
    json.put("end", array.isRunning() ? null : Values.time(array.end()));
    json.put("verdicts", counts);
    json.put("findings", Json.list(array.findings(), Values::touch));
    json.put("advice", Json.list(Advice.on(array), Values::advice));
    json.put("actions", Json.list(array.decisions(), DecisionJson::write));
    json.put("elements", Json.list(array.elements(), JobJson::write));
    json.put("other_causes", List.of());
    json.put("hosts", List.of());
    json.put("output", List.of());
    json.put("output_peers", List.of());
    json.put("earlier_runs", List.of());
    return json;
  }

  public static Map<String, Object> write(JobSummary job) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("job_id", job.id().id());
    json.put("job_index", job.id().index());
    json.put("user", job.user());
    json.put("queue", job.queue());
    json.put("name", job.name());
    json.put("status", job.status());
    json.put("verdict", Labels.of(job.verdict()));
    json.put("running", job.running());
    json.put("start", Values.time(job.start()));
    json.put("end", job.running() ? null : Values.time(job.end()));
    json.put("host_count", job.hostCount());
    json.put("worst_finding", job.headline());
    json.put("outcome", job.outcome());
    json.put("refused", job.outcome().equals(JobSummary.REFUSED));
    return json;
  }

  private static Map<String, Object> run(JobRun run) {
    Dispatch dispatch = run.dispatch();
    List<Object> hosts = Json.list(dispatch.runs(), own -> host(own.host(), own));
    dispatch.missingHosts().forEach(name -> hosts.add(host(name, null)));
    Map<String, @Nullable Object> json = new LinkedHashMap<>(write(JobSummary.of(dispatch)));
    json.put("summary", Answers.of(run));
    json.put("run", 1);
    json.put("earlier_use", run.earlierUse());
    json.put("cable_ends_seen", run.seen().cableEndsLabel());
    json.put("routes", Labels.of(run.seen().routes()));
    json.put("congestion", CongestionJson.write(run.seen().congestion()));
    json.put("set_aside_runs", run.setAside());
    json.put("findings", Json.list(dispatch.findings(), FindingJson::write));
    json.put("other_causes", Json.list(dispatch.otherCauses(), JobJson::cause));
    json.put("slowest_link", run.slowestLink().map(JobJson::link).orElse(null));
    json.put("advice", Json.list(Advice.on(run), Values::advice));
    json.put("actions", Json.list(run.decisions(), DecisionJson::write));
    json.put("congestion_counters", Json.list(run.notices(), JobJson::notices));
    json.put("hosts", hosts);
    json.put("output", List.of());
    json.put("output_peers", List.of());
    json.put("earlier_runs", List.of());
    return json;
  }

  private static Map<String, Object> cause(OtherCause cause) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("kind", Labels.of(cause.kind()));
    json.put("host", cause.host());
    json.put("time", Values.time(cause.time()));
    json.put("message", cause.message());
    return json;
  }

  private static Map<String, Object> notices(PortNotices port) {
    NoticeStep step = port.step();
    Map<String, @Nullable Long> deltas = new LinkedHashMap<>();
    NoticeReading.COUNTERS.forEach(name -> deltas.put(name, step.delta(name).amountOrNull()));
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("host", port.run().host());
    json.put("port", port.port().name().toString());
    json.put("from", Values.time(step.from()));
    json.put("to", Values.time(step.to()));
    json.put("reaches_outside_job", port.reachesOutside());
    json.put("deltas", deltas);
    json.put(
        "lower_bounds",
        NoticeReading.COUNTERS.stream().filter(name -> step.delta(name).isLowerBound()).toList());
    return json;
  }

  private static Map<String, Object> link(JobLink link) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("host", link.run().host());
    json.put("port", link.port().name().toString());
    json.putAll(Values.link(link.link()));
    return json;
  }

  private static Map<String, Object> host(String name, @Nullable HostRun run) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("host", name);
    Sampling sampling = run == null ? null : run.sampling();
    RunWindow sampled = sampling == null ? null : sampling.window();
    json.put(
        "state",
        run == null
            ? "no-record"
            : Labels.of(sampling == null ? run.state() : sampling.gap().kind()));
    json.put("sampled_from", sampled == null ? null : Values.time(sampled.start().time()));
    json.put("sampled_to", sampled == null ? null : Values.time(sampled.end().time()));
    json.put(
        "start",
        run == null || run.state() == HostRun.State.NO_START ? null : Values.time(run.start()));
    json.put("seconds", run == null || run.window() == null ? null : run.length().toSeconds());
    json.put("refusal", run == null ? null : run.refusal());
    List<JobId> others = run == null ? List.of() : run.sharedWith();
    json.put(
        "shared_with",
        others.stream().filter(job -> !job.isWithheld()).map(JobId::toString).toList());
    json.put("shared_with_count", others.size());
    json.put(
        "ports",
        run == null ? List.of() : Json.list(run.ports(), port -> port(port, run.length())));
    return json;
  }

  private static Map<String, Object> port(PortWindow port, Duration length) {
    Map<String, @Nullable Long> deltas = new LinkedHashMap<>(2 * port.deltas().size());
    List<String> lowerBounds = new ArrayList<>();
    // Listed for every port, so that a counter which it lacks shows as unknown.
    SweepListing.COUNTERS.forEach(counter -> deltas.put(counter.name(), null));
    port.deltas()
        .forEach(
            (counter, delta) -> {
              deltas.put(counter, delta.amountOrNull());
              if (delta.isLowerBound()) {
                lowerBounds.add(counter);
              }
            });
    Traffic traffic = port.traffic();
    Map<String, @Nullable Object> json = Values.port(port.status());
    json.put("xmit_bytes", traffic.xmitBytes().amountOrNull());
    json.put("rcv_bytes", traffic.rcvBytes().amountOrNull());
    json.put("load", port.load(length));
    json.put("deltas", deltas);
    json.put("lower_bounds", lowerBounds);
    return json;
  }
}
