package io.bhealth.model.json;

import io.bhealth.model.Decision;
import io.bhealth.model.JobId;
import io.bhealth.model.Labels;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.Map;

/** A {@link Decision}, as stored, listed by {@code actions} and given to the notify command. */
public final class DecisionJson {
  private DecisionJson() {}

  public static Map<String, Object> write(Decision decision) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("time", decision.time().truncatedTo(ChronoUnit.SECONDS).toString());
    json.put("host", decision.host());
    json.put("action", Labels.of(decision.action()));
    json.put("reason", decision.reason());
    json.put("jobs", Json.list(decision.jobs(), JobId::toString));
    json.put("findings", Json.list(decision.findings(), FindingJson::write));
    Json.putIfPresent(json, "incident", decision.incident());
    return json;
  }

  public static Decision read(Fields json) {
    return new Decision(
        Instant.parse(json.text("time")),
        json.text("host"),
        json.label("action", Decision.Action.class),
        json.text("reason"),
        json.list("findings", FindingJson::read),
        json.texts("jobs").stream().flatMap(job -> JobId.parse(job).stream()).toList());
  }
}
