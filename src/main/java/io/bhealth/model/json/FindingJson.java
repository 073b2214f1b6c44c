package io.bhealth.model.json;

import io.bhealth.model.Attribution;
import io.bhealth.model.Bearing;
import io.bhealth.model.Evidence;
import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.Labels;
import io.bhealth.model.PortId;
import io.bhealth.model.Severity;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A {@link Finding}, as stored and as shown to users. Every field is there, null if unknown. */
public final class FindingJson {
  private FindingJson() {}

  public static Map<String, Object> write(Finding finding) {
    PortId port = finding.port();
    Evidence evidence = finding.evidence();
    Attribution attribution = finding.attribution();

    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("kind", Labels.of(finding.kind()));
    json.put("severity", Labels.of(finding.severity()));
    json.put("host", finding.host());
    json.put("port", port == null ? null : port.name().toString());
    json.put("attribution", attribution == null ? null : Labels.of(attribution));
    json.put("message", finding.place() + ": " + finding.message());
    json.put("summary", finding.summary());
    json.put("detail", finding.message());
    json.put("guid", port == null ? null : port.guid());
    json.put("pci_address", port == null ? null : port.pciAddress());
    CableIdJson.show(json, port == null ? null : port.cable());
    json.put("before_job", finding.beforeJob());
    json.put("counter", evidence == null ? null : evidence.counter());
    json.put("amount", evidence == null ? null : evidence.amount());
    json.put("lower_bound", evidence == null ? null : evidence.lowerBound());
    json.put("worst_hour", evidence == null ? null : evidence.worstHour());
    json.put("from", evidence == null ? null : evidence.from().toString());
    json.put("to", evidence == null ? null : evidence.to().toString());
    json.put("load", evidence == null ? null : evidence.load());
    json.put("bearing", Labels.of(finding.bearing()));
    CableJson.write(finding.cable(), json);
    return json;
  }

  public static Finding read(Fields json) {
    return new Finding(
        json.label("kind", FindingKind.class),
        json.label("severity", Severity.class),
        json.textOrNull("host"),
        json.has("port")
            ? new PortId(
                json.port("port"),
                json.textOrNull("guid"),
                json.textOrNull("pci_address"),
                CableIdJson.in(json))
            : null,
        json.text("summary"),
        json.text("detail"),
        json.has("counter") ? readEvidence(json) : null,
        json.has("attribution") ? json.label("attribution", Attribution.class) : null,
        json.has("before_job") ? json.flag("before_job") : null,
        CableJson.read(json),
        json.has("bearing") ? json.label("bearing", Bearing.class) : Bearing.DIRECT);
  }

  private static Evidence readEvidence(Fields json) {
    return new Evidence(
        json.text("counter"),
        json.amount("amount"),
        json.flag("lower_bound"),
        json.amount("worst_hour"),
        isoTime(json, "from"),
        isoTime(json, "to"),
        json.decimalOrNull("load"));
  }

  private static Instant isoTime(Fields json, String name) {
    try {
      return Instant.parse(json.text(name));
    } catch (DateTimeParseException e) {
      throw json.invalid(name, "a time such as 2026-01-01T00:00:00Z");
    }
  }
}
