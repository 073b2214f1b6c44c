package io.bhealth.report.json;

import io.bhealth.model.CableFault;
import io.bhealth.model.Exemption;
import io.bhealth.model.Finding;
import io.bhealth.model.HostChange;
import io.bhealth.model.HostNote;
import io.bhealth.model.Internal;
import io.bhealth.model.KnownCable;
import io.bhealth.model.Labels;
import io.bhealth.model.LinkChange;
import io.bhealth.model.Observation;
import io.bhealth.model.PortStatus;
import io.bhealth.model.Rise;
import io.bhealth.model.json.CableIdJson;
import io.bhealth.model.json.DecisionJson;
import io.bhealth.model.json.FindingJson;
import io.bhealth.model.json.Json;
import io.bhealth.report.Advice;
import io.bhealth.report.Cabling;
import io.bhealth.report.ClosedHost;
import io.bhealth.report.HostReport;
import io.bhealth.report.HostSources;
import io.bhealth.report.HostStanding;
import io.bhealth.report.HostSummary;
import io.bhealth.report.text.HostWords;
import io.bhealth.store.Cables;
import io.bhealth.store.JobSummaries;
import io.bhealth.store.JobSummary;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The JSON of {@code host}, {@code hosts} and {@code exempt}. */
public final class HostJson {
  private HostJson() {}

  public static Map<String, Object> write(HostSummary host) {
    HostStanding standing = host.standing();
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("host", host.name());
    json.put("health", Labels.of(host.health()));
    json.put("lsf_status", standing.lsfStatus());
    json.put("closed_by", standing.closedBy());
    json.put("close_reason", host.closeReason());
    json.put("closed_since", Values.time(standing.since()));
    json.put("reopens", standing.way() == null ? null : Labels.of(standing.way()));
    json.put("lsf_comment", standing.comment());
    json.put("pending", host.isPending());
    json.put("held", standing.isHeld());
    json.put("would_close", standing.wouldBeClosed());
    json.put(
        "exempt_until",
        standing.exemption() == null ? null : Values.time(standing.exemption().until()));
    json.put("silent", host.isSilent());
    json.put("last_sample", Values.time(host.sampled()));
    json.put("links", host.links());
    json.put("notes", host.notes());
    json.put("remarks", Json.list(host.remarks(), HostJson::write));
    json.put("findings", Json.list(host.findings(), FindingJson::write));
    json.put("spent_faults", Json.list(host.spentFaults(), FindingJson::write));
    return json;
  }

  public static Map<String, Object> write(HostReport report) {
    HostSources sources = report.sources();
    Map<String, @Nullable Object> json = new LinkedHashMap<>(write(report.summary()));
    json.put("closure", report.closed() == null ? null : closure(report.closed()));
    json.put("next_steps", Json.list(report.advice(), Advice::text));
    json.put("ports", Json.list(report.ports(), port -> port(port, sources)));
    json.put("since", Values.time(report.since()));
    json.put("rises", Json.list(report.rises(), HostJson::rise));
    json.put("cables", Json.list(report.cabling().plugs(), plug -> plug(plug, report.cabling())));
    json.put("last_sweep", Values.time(report.cabling().lastSweep()));
    json.put("switch_rises", Json.list(report.cabling().rises(), HostJson::switchRise));
    json.put("link_changes", Json.list(report.linkChanges(), HostJson::change));
    json.put("changes", Json.list(report.changes(), HostJson::hostChange));
    json.put("kernel_events", Json.list(sources.events(), event -> event(event, sources)));
    json.put("more_kernel_events", sources.moreEvents());
    json.put("actions", Json.list(report.decisions(), DecisionJson::write));
    json.put("verifications", Json.list(report.repairs().attempts(), AttemptJson::write));
    json.put("stays_closed_because", report.repairs().obstacle());
    json.put("jobs", jobs(report.jobs()));
    json.put("caveats", report.caveats());
    return json;
  }

  public static Map<String, Object> write(Exemption exemption) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("hosts", exemption.hosts().toString());
    json.put("switch", exemption.switchName());
    json.put("from", Values.time(exemption.from()));
    json.put("until", Values.time(exemption.until()));
    json.put("author", exemption.author());
    json.put("reason", exemption.reason());
    return json;
  }

  @Internal
  public static Map<String, Object> write(HostNote note) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("host", note.host());
    json.put("time", Values.time(note.time()));
    json.put("author", note.author());
    json.put("text", note.text());
    json.put("cleared", Values.time(note.cleared()));
    return json;
  }

  /** For CSV, whose columns stay as they are: people's notes join bhealth's own. */
  @Internal
  public static Map<String, Object> row(HostSummary host) {
    Map<String, Object> json = write(host);
    json.put(
        "notes",
        Stream.concat(
                host.notes().stream(),
                host.remarks().stream()
                    .map(note -> HostWords.remark(note, time -> String.valueOf(Values.time(time)))))
            .toList());
    return json;
  }

  private static Map<String, Object> closure(ClosedHost closed) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("cause", Json.list(closed.cause(), FindingJson::write));
    json.put("running_jobs", Json.list(closed.running(), JobJson::write));
    json.put("way_back", StepJson.write(closed.wayBack()));
    json.put("verify_commands", closed.verifyCommands());
    return json;
  }

  private static Map<String, @Nullable Object> port(PortStatus port, HostSources sources) {
    Map<String, @Nullable Object> json = Values.port(port);
    CableIdJson.show(json, port.traits().cable());
    json.put("readings", Json.list(sources.readingsOf(port.name()), one -> reading(one, sources)));
    json.put(
        "earlier_faults",
        Json.list(
            sources.knownCableIn(port.name()).map(KnownCable::faults).orElse(List.of()),
            HostJson::earlierFault));
    return json;
  }

  private static Map<String, Object> reading(Observation one, HostSources sources) {
    Instant time = sources.timeOf(one);
    Map<String, @Nullable Object> json = Values.reading(one);
    json.put("time", Values.time(time));
    json.put("age_seconds", Math.max(0, Duration.between(time, sources.now()).toSeconds()));
    json.put("window_seconds", one.window().isZero() ? null : one.window().toSeconds());
    return json;
  }

  private static Map<String, Object> earlierFault(CableFault fault) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>(FindingJson.write(fault.finding()));
    json.put("first_seen", Values.time(fault.first()));
    json.put("last_seen", Values.time(fault.last()));
    return json;
  }

  private static Map<String, Object> event(Observation event, HostSources sources) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("time", Values.time(sources.timeOf(event)));
    json.put("port", Objects.toString(event.port(), null));
    json.put("signal", event.signal());
    json.put("text", event.label());
    return json;
  }

  private static List<Object> jobs(List<JobSummaries.Touch> touches) {
    Map<JobSummary, List<Finding>> byJob = new LinkedHashMap<>();
    touches.forEach(
        touch ->
            byJob.computeIfAbsent(touch.job(), unused -> new ArrayList<>()).add(touch.finding()));
    return Json.list(
        byJob.entrySet(),
        entry -> {
          Map<String, Object> json = JobJson.write(entry.getKey());
          json.put("findings", Json.list(entry.getValue(), FindingJson::write));
          return json;
        });
  }

  private static Map<String, Object> rise(Rise rise) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("port", rise.port().toString());
    json.put("counter", rise.counter());
    json.put("amount", rise.amount());
    json.put("lower_bound", rise.lowerBound());
    json.put("from", Values.time(rise.from().onClockOf(rise.to())));
    json.put("to", Values.time(rise.to().time()));
    json.put("load", rise.load());
    json.put("jobs", Json.list(rise.runs(), run -> run.job().toString()));
    return json;
  }

  private static Map<String, Object> change(LinkChange change) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("time", Values.time(change.at().time()));
    json.put("port", change.port().toString());
    json.put("from", Values.link(change.from()));
    json.put("to", Values.link(change.to()));
    return json;
  }

  private static Map<String, Object> hostChange(HostChange change) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("time", Values.time(change.time()));
    json.put("kind", Labels.of(change.kind()));
    json.put("port", change.port() == null ? null : change.port().toString());
    json.put("from", change.from());
    json.put("to", change.to());
    json.put("message", change.message());
    return json;
  }

  private static Map<String, Object> plug(Cables.Plug plug, Cabling cabling) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("port", plug.port() == null ? null : plug.port().toString());
    json.put("switch", plug.switchPort().name());
    json.put("switch_port", plug.switchPort().number());
    json.put("switch_guid", plug.switchPort().guid());
    json.put("switch_end_read", cabling.isRead(plug));
    return json;
  }

  private static Map<String, Object> switchRise(Cabling.SwitchRise rise) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("switch", rise.step().cable().switchPort().name());
    json.put("switch_port", rise.step().cable().switchPort().number());
    json.put("counter", rise.counter());
    json.put("amount", rise.delta().amount());
    json.put("lower_bound", rise.delta().isLowerBound());
    json.put("from", Values.time(rise.step().from()));
    json.put("to", Values.time(rise.step().to()));
    json.put("load", rise.step().load());
    return json;
  }
}
