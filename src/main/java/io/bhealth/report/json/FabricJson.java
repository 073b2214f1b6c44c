package io.bhealth.report.json;

import io.bhealth.model.Finding;
import io.bhealth.model.Internal;
import io.bhealth.model.Labels;
import io.bhealth.model.json.FindingJson;
import io.bhealth.model.json.Json;
import io.bhealth.report.BadLink;
import io.bhealth.report.FabricReport;
import io.bhealth.report.FabricState;
import io.bhealth.report.Tiers;
import io.bhealth.report.text.BadLinkWords;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The JSON of the fabric's state. */
public final class FabricJson {
  @Internal
  public static final List<String> LINK_COLUMNS =
      List.of(
          "severity",
          "kind",
          "switch",
          "switch_port",
          "switch_guid",
          "peer",
          "peer_port",
          "host",
          "port",
          "end",
          "since",
          "from",
          "to",
          "load",
          "detail",
          "hosts",
          "jobs");

  @Internal
  public static final List<String> PORT_COLUMNS =
      List.of(
          "port",
          "state",
          "rate_gbps",
          "width",
          "peer",
          "peer_port",
          "host",
          "unmeasured",
          "findings");

  private FabricJson() {}

  /** The sweeps that the state rests on. */
  public static Map<String, Object> sweeps(FabricState fabric) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("sweep", fabric.sweep() == null ? null : SweepJson.summary(fabric.sweep()));
    json.put("compared_with", Values.time(fabric.comparedWith()));
    return json;
  }

  public static Map<String, Object> summary(FabricState.Judged judged) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("name", judged.node().name());
    json.put("guid", judged.node().guid());
    json.put("health", Labels.of(judged.health()));
    json.put("ports_in_use", judged.node().ports().size());
    json.put("ports_up", judged.node().isReached() ? judged.node().up() : null);
    json.put("ports_unmeasured", judged.node().unmeasured());
    json.put("faults", judged.faults());
    json.put("congested", judged.congestedIfKnown());
    return json;
  }

  public static Map<String, Object> withPorts(FabricState.Judged judged) {
    Map<String, Object> json = summary(judged);
    json.put("ports", ports(judged));
    return json;
  }

  /** What the report's JSON begins with, in the command and the API. */
  @Internal
  public static Map<String, Object> heading(FabricReport report) {
    Map<String, Object> json = sweeps(report.state());
    json.put("summary", BadLinkWords.headline(report));
    json.put("caveats", report.caveats());
    return json;
  }

  @Internal
  public static Map<String, Object> summary(FabricState.Judged judged, Tiers tiers) {
    Map<String, Object> json = summary(judged);
    json.put("tier", tiers.of(judged.node().guid()));
    return json;
  }

  @Internal
  public static Map<String, Object> link(BadLink link) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>(FindingJson.write(link.finding()));
    json.put("since", Values.time(link.since()));
    json.put("hosts", link.hosts());
    json.put("jobs", Json.list(link.jobs(), job -> job.id().toString()));
    json.put("more_jobs", link.moreJobs());
    json.put("remarks", NoteJson.write(link.notes()));
    return json;
  }

  @Internal
  public static List<Map<String, Object>> ports(FabricState.Judged judged) {
    return judged.node().ports().stream().map(port -> port(port, judged.on(port))).toList();
  }

  private static Map<String, Object> port(FabricState.Port port, List<Finding> findings) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("port", port.number());
    json.putAll(Values.link(port.link()));
    json.put("peer", port.peer());
    json.put("peer_port", port.peerPort());
    json.put("peer_guid", port.peerSwitch());
    json.put("host", port.host());
    json.put("unmeasured", port.unmeasured());
    json.put(
        "findings",
        findings.stream().map(finding -> Labels.of(finding.kind())).distinct().toList());
    return json;
  }
}
