package io.bhealth.report.json;

import io.bhealth.model.Labels;
import io.bhealth.model.json.Json;
import io.bhealth.report.FabricState;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The JSON of the fabric's state. */
public final class FabricJson {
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
    json.put("ports", Json.list(judged.node().ports(), FabricJson::port));
    return json;
  }

  private static Map<String, Object> port(FabricState.Port port) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("port", port.number());
    json.putAll(Values.link(port.link()));
    json.put("peer", port.peer());
    json.put("peer_port", port.peerPort());
    json.put("unmeasured", port.unmeasured());
    return json;
  }
}
