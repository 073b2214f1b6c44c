package io.bhealth.store;

import io.bhealth.judge.HostAssessment;
import io.bhealth.judge.HostHealth;
import io.bhealth.model.IncidentPart;
import io.bhealth.model.Labels;
import io.bhealth.model.json.Fields;
import io.bhealth.model.json.FindingJson;
import io.bhealth.model.json.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A {@link HostAssessment} as stored. A sound host's is empty. Its ports are in its newest sample.
 */
final class AssessmentJson {
  private AssessmentJson() {}

  static Map<String, Object> write(HostAssessment host) {
    HostHealth health = host.health();
    Map<String, Object> json = new LinkedHashMap<>();
    Json.putIfPresent(json, "findings", Json.list(health.findings(), FindingJson::write));
    Json.putIfPresent(json, "spent_faults", Json.list(health.spentFaults(), FindingJson::write));
    Json.putIfPresent(json, "prompt", host.prompt() ? true : null);
    Json.putIfPresent(json, "obstacle", host.obstacle());
    if (host.part() != null) {
      json.put("incident", host.part().incident());
      json.put("stage", Labels.of(host.part().stage()));
    }
    return json;
  }

  /** What only a closing round needs is left out, since each round judges those hosts afresh. */
  static HostAssessment read(Fields json) {
    return new HostAssessment(
        new HostHealth(
            List.of(),
            json.list("findings", FindingJson::read),
            json.list("spent_faults", FindingJson::read),
            List.of()),
        json.flag("prompt"),
        null,
        json.textOrNull("obstacle"),
        false,
        json.has("incident")
            ? new IncidentPart(
                json.number("incident"), json.label("stage", IncidentPart.Stage.class))
            : null);
  }
}
