package io.bhealth.model.json;

import io.bhealth.model.Delta;
import io.bhealth.model.PortWindow;
import io.bhealth.model.RunWindow;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A {@link RunWindow}. */
public final class RunWindowJson {
  private static final Zeros<Delta> ZEROS = new Zeros<>(Delta.of(0, false));

  private RunWindowJson() {}

  public static Map<String, Object> write(RunWindow window) {
    return write(window, false);
  }

  /** For the store alone: spool format 1 has every port whole. */
  public static Map<String, Object> writeBriefly(RunWindow window) {
    return write(window, true);
  }

  private static Map<String, Object> write(RunWindow window, boolean briefly) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("start", MomentJson.write(window.start()));
    json.put("end", MomentJson.write(window.end()));
    json.put(
        "ports",
        briefly
            ? LikePorts.writeWindows(window.ports())
            : Json.list(window.ports(), RunWindowJson::writePort));
    RunRefJson.put(json, "shared_with", window.sharedWith(), briefly);
    ObservationJson.put(json, window.observations());
    return json;
  }

  public static RunWindow read(Fields json) {
    return new RunWindow(
        MomentJson.read(json.object("start")),
        MomentJson.read(json.object("end")),
        LikePorts.readWindows(json),
        RunRefJson.readAll(json, "shared_with"),
        ObservationJson.in(json));
  }

  static Map<String, Object> writePort(PortWindow port) {
    Map<String, @Nullable Long> deltas = new LinkedHashMap<>();
    List<String> zeros = new ArrayList<>();
    List<String> lowerBounds = new ArrayList<>();
    for (Map.Entry<String, Delta> entry : port.deltas().entrySet()) {
      if (entry.getValue().amount() == 0 && entry.getValue().certainty() == Delta.Certainty.EXACT) {
        zeros.add(entry.getKey());
        continue;
      }
      deltas.put(entry.getKey(), entry.getValue().amountOrNull());
      if (entry.getValue().isLowerBound()) {
        lowerBounds.add(entry.getKey());
      }
    }
    Map<String, Object> json = PortStatusJson.write(port.status());
    json.put("link_at_start", LinkJson.write(port.linkAtStart()));
    Zeros.write(json, zeros);
    Json.putIfPresent(json, "deltas", deltas);
    Json.putIfPresent(json, "lower_bounds", lowerBounds);
    Json.putIfPresent(json, "shared_errors", port.sharedErrors());
    return json;
  }

  static PortWindow readPort(Fields json) {
    Fields amounts = json.objectOrEmpty("deltas");
    List<String> lowerBounds = json.texts("lower_bounds");
    Map<String, Delta> deltas =
        ZEROS.read(
            json,
            amounts,
            name ->
                amounts.has(name)
                    ? Delta.of(amounts.amount(name), lowerBounds.contains(name))
                    : Delta.UNKNOWN);
    Fields shared = json.objectOrEmpty("shared_errors");
    Map<String, Long> sharedErrors = new LinkedHashMap<>();
    for (String name : shared.names()) {
      sharedErrors.put(name, shared.amount(name));
    }
    return new PortWindow(
        PortStatusJson.read(json),
        LinkJson.read(json.object("link_at_start")),
        deltas,
        sharedErrors.isEmpty() ? Map.of() : Collections.unmodifiableMap(sharedErrors));
  }
}
