package io.bhealth.host;

import io.bhealth.ib.KernelLog;
import io.bhealth.model.Observation;
import io.bhealth.model.PortName;
import io.bhealth.model.json.Fields;
import io.bhealth.model.json.Json;
import io.bhealth.model.json.MomentJson;
import io.bhealth.model.json.ObservationJson;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The state file's fields for {@link Observations}. */
final class ObservationsJson {
  private static final String RECORDED = "recorded_observations";

  private ObservationsJson() {}

  @SuppressWarnings(
      "ReferenceEquality") // After a record they are one list, and equals is slow to link.
  static void put(Map<String, Object> json, Observations seen) {
    ObservationJson.put(json, seen.current());
    if (seen.recorded() != seen.current()) {
      json.put(RECORDED, ObservationJson.write(seen.recorded()));
    }
    Map<String, Object> position = new LinkedHashMap<>();
    position.put("sequence", seen.kernelLog().sequence());
    position.put("uptime_ms", seen.kernelLog().uptime().toMillis());
    json.put("kernel_log", position);
    List<Object> ports = new ArrayList<>();
    for (Map.Entry<PortName, Probed> port : seen.probed().entrySet()) {
      ports.add(write(port.getKey(), port.getValue()));
    }
    Json.putIfPresent(json, "probed", ports);
    List<Object> stalls = new ArrayList<>();
    for (Map.Entry<PortName, Stalls.Since> port : seen.stalls().ports().entrySet()) {
      stalls.add(
          Map.of(
              "port",
              port.getKey().toString(),
              "uptime_ms",
              port.getValue().uptime().toMillis(),
              "bytes",
              port.getValue().bytes()));
    }
    Json.putIfPresent(json, "stalls", stalls);
  }

  static Observations in(Fields json) {
    List<Observation> current = ObservationJson.in(json);
    Fields position = json.objectOrEmpty("kernel_log");
    Map<PortName, Probed> probed = new TreeMap<>();
    for (Fields port : json.list("probed", same -> same)) {
      probed.put(port.port("port"), read(port));
    }
    Map<PortName, Stalls.Since> stalls = new TreeMap<>();
    for (Fields port : json.list("stalls", same -> same)) {
      stalls.put(
          port.port("port"), new Stalls.Since(port.millis("uptime_ms"), port.amount("bytes")));
    }
    return new Observations(
        current,
        json.has(RECORDED) ? ObservationJson.in(json, RECORDED) : current,
        position.has("sequence")
            ? new KernelLog.Position(position.number("sequence"), position.millis("uptime_ms"))
            : KernelLog.Position.START,
        probed,
        new Stalls(stalls));
  }

  private static Map<String, Object> write(PortName port, Probed probed) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("port", port.toString());
    json.put("at", MomentJson.write(probed.at()));
    Map<String, Object> baselines = new LinkedHashMap<>();
    for (Map.Entry<String, Probed.Baseline> entry : probed.baselines().entrySet()) {
      Map<String, Object> baseline = new LinkedHashMap<>();
      baseline.put("count", entry.getValue().count());
      baseline.put("clock_ms", entry.getValue().clock().toMillis());
      baseline.put("own_clock", entry.getValue().ownClock());
      baselines.put(entry.getKey(), baseline);
    }
    json.put("baselines", baselines);
    Json.putIfPresent(json, "usual_ber", probed.usualBer());
    json.put("troubled", probed.troubled());
    json.put("hurried", probed.hurried());
    return json;
  }

  private static Probed read(Fields json) {
    Map<String, Probed.Baseline> baselines = new TreeMap<>();
    Fields all = json.object("baselines");
    for (String signal : all.names()) {
      Fields one = all.object(signal);
      baselines.put(
          signal,
          new Probed.Baseline(one.amount("count"), one.millis("clock_ms"), one.flag("own_clock")));
    }
    return new Probed(
        MomentJson.read(json.object("at")),
        baselines,
        json.decimalOrNull("usual_ber"),
        json.flag("troubled"),
        json.flag("hurried"));
  }
}
