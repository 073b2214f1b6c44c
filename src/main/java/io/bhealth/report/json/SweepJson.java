package io.bhealth.report.json;

import io.bhealth.model.Counter;
import io.bhealth.model.Finding;
import io.bhealth.model.Labels;
import io.bhealth.model.fabric.FabricPort;
import io.bhealth.model.fabric.HostEnd;
import io.bhealth.model.json.CableJson;
import io.bhealth.model.json.FindingJson;
import io.bhealth.model.json.Json;
import io.bhealth.report.SweepDiff;
import io.bhealth.report.SweepListing;
import io.bhealth.report.SweepSummary;
import io.bhealth.store.SweepRow;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sweeps, their ports and their differences. */
public final class SweepJson {
  private SweepJson() {}

  public static Map<String, Object> row(SweepRow row) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("id", row.id());
    json.put("time", Values.time(row.time()));
    json.put("name", row.name());
    json.put("load", row.load());
    json.put("partial", row.partial());
    json.put("port_count", row.portCount());
    json.put("imported", row.imported());
    return json;
  }

  public static Map<String, Object> diff(SweepDiff diff) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("findings", Json.list(diff.findings(), SweepJson::finding));
    json.put("from", diff.earlier() == null ? null : summary(diff.earlier()));
    json.put("to", summary(diff.later()));
    json.put("minor_rises", Json.list(diff.minor(), SweepJson::minor));
    json.put("restarted_switches", diff.restarted());
    json.put("rebooted_hosts", diff.rebooted());
    json.put("changes", diff.changes());
    return json;
  }

  public static Map<String, Object> listing(SweepListing listing) {
    Map<String, Object> json = summary(listing.summary());
    json.put("ports", Json.list(listing.ports(), SweepJson::port));
    return json;
  }

  /** A port without its counters. */
  public static Map<String, Object> cabling(SweepListing.Port listed) {
    FabricPort port = listed.port();
    FabricPort peer = listed.peer();
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("node", port.nodeName());
    json.put("port", port.end().port());
    json.put("node_guid", port.end().node());
    json.put("type", port.onSwitch() ? "switch" : "adapter");
    json.putAll(Values.link(port.link()));
    json.put("peer", peer == null ? null : peer.nodeName());
    json.put("peer_port", peer == null ? null : peer.end().port());
    json.put("peer_guid", peer == null ? null : peer.end().node());
    return json;
  }

  private static Map<String, Object> port(SweepListing.Port listed) {
    FabricPort port = listed.port();
    List<String> names = SweepListing.COUNTERS.stream().map(Counter::name).toList();
    Map<String, @Nullable Object> counters = new LinkedHashMap<>();
    names.forEach(name -> counters.put(name, listed.value(name)));
    Map<String, @Nullable Object> json = new LinkedHashMap<>(cabling(listed));
    json.put("port_guid", port.portGuid());
    json.put("lid", port.lid() == 0 ? null : port.lid());
    json.put("subnet", port.subnet().isEmpty() ? null : port.subnet());
    json.put("counters", counters);
    json.put("pinned", names.stream().filter(listed::isPinned).toList());
    return json;
  }

  static Map<String, Object> summary(SweepSummary summary) {
    Map<String, Object> json = row(summary.row());
    json.put("problems", summary.problems());
    json.put("switches", summary.switches());
    json.put("adapters", summary.adapters());
    json.put("unseen_ports", summary.unseen());
    json.put("unread_ports", summary.unread());
    return json;
  }

  private static Map<String, Object> finding(Finding finding) {
    Map<String, Object> json = FindingJson.write(finding);
    json.put("area", Labels.of(SweepDiff.advice(finding).area()));
    return json;
  }

  private static Map<String, Object> minor(SweepDiff.Minor minor) {
    HostEnd host = minor.step().host();
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("host", host == null ? null : host.host());
    CableJson.write(minor.step().cable(), json);
    json.put("counter", minor.counter());
    json.put("amount", minor.rise().amount());
    json.put("lower_bound", minor.rise().isLowerBound());
    json.put("load", minor.step().load());
    return json;
  }
}
