package io.bhealth.store;

import static java.util.Objects.requireNonNull;

import io.bhealth.model.Delta;
import io.bhealth.model.Expectation;
import io.bhealth.model.Labels;
import io.bhealth.model.PortId;
import io.bhealth.model.fabric.CableStep;
import io.bhealth.model.fabric.HostEnd;
import io.bhealth.model.json.CableIdJson;
import io.bhealth.model.json.CableJson;
import io.bhealth.model.json.Fields;
import io.bhealth.model.json.LinkJson;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A {@link CableStep} as stored. */
final class CableStepJson {
  private CableStepJson() {}

  static Map<String, @Nullable Object> write(CableStep step) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    CableJson.write(step.cable(), json);
    HostEnd host = step.host();
    PortId port = host == null ? null : host.port();
    json.put("host", host == null ? null : host.host());
    if (port != null) {
      json.put("port", port.name().toString());
      json.put("guid", port.guid());
      json.put("pci_address", port.pciAddress());
      CableIdJson.put(json, port.cable());
    }
    json.put("from_ms", step.from().toEpochMilli());
    json.put("to_ms", step.to().toEpochMilli());
    json.put("link", LinkJson.write(step.link()));
    json.put("link_since_ms", step.linkSince().toEpochMilli());
    Expectation expected = step.expected();
    if (expected != null) {
      json.put("expected_by", Labels.of(expected.source()));
      json.put("expected_gbps", expected.rateGbps());
      json.put("expected_width", expected.width());
    }
    json.put("usual_gbps", step.usualRateGbps());
    Instant restartedAfter = step.restartedAfter();
    if (restartedAfter != null) {
      json.put("restarted_after_ms", restartedAfter.toEpochMilli());
    }
    Map<String, @Nullable Long> deltas = new LinkedHashMap<>();
    step.deltas().forEach((name, delta) -> deltas.put(name, delta.amountOrNull()));
    json.put("deltas", deltas);
    json.put(
        "lower_bounds",
        step.deltas().entrySet().stream()
            .filter(entry -> entry.getValue().isLowerBound())
            .map(Map.Entry::getKey)
            .toList());
    return json;
  }

  static CableStep read(Fields json) {
    PortId port =
        json.has("port")
            ? new PortId(
                json.port("port"),
                json.textOrNull("guid"),
                json.textOrNull("pci_address"),
                CableIdJson.in(json))
            : null;
    Fields amounts = json.object("deltas");
    List<String> lowerBounds = json.texts("lower_bounds");
    Map<String, Delta> deltas = new TreeMap<>();
    amounts
        .names()
        .forEach(
            name ->
                deltas.put(
                    name,
                    amounts.has(name)
                        ? Delta.of(amounts.amount(name), lowerBounds.contains(name))
                        : Delta.UNKNOWN));
    return new CableStep(
        requireNonNull(CableJson.read(json)),
        json.has("host") ? new HostEnd(json.text("host"), port, null) : null,
        json.time("from_ms"),
        json.time("to_ms"),
        LinkJson.read(json.object("link")),
        json.time("link_since_ms"),
        json.has("expected_by")
            ? new Expectation(
                json.label("expected_by", Expectation.Source.class),
                json.decimalOrNull("expected_gbps"),
                json.integerOrNull("expected_width"))
            : null,
        json.decimalOrNull("usual_gbps"),
        deltas,
        json.has("restarted_after_ms") ? json.time("restarted_after_ms") : null);
  }
}
