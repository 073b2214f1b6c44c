package io.bhealth.report.json;

import io.bhealth.evaluator.IncidentSummary;
import io.bhealth.model.Decision;
import io.bhealth.model.Internal;
import io.bhealth.model.Symptom;
import io.bhealth.model.json.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An element of {@code incidents --json}. */
@Internal
public final class IncidentJson {
  public static final List<String> CSV_COLUMNS =
      List.of(
          "id",
          "start",
          "end",
          "ongoing",
          "what",
          "host_count",
          "hosts",
          "still_out",
          "closed",
          "held",
          "switches");

  private IncidentJson() {}

  public static Map<String, Object> write(IncidentSummary incident) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("id", incident.id());
    json.put("start", Values.time(incident.start()));
    json.put("end", Values.time(incident.end()));
    json.put("ongoing", incident.end() == null);
    json.put("what", incident.what());
    json.put("host_count", incident.hosts().size());
    json.put("hosts", incident.hosts());
    json.put("still_out", incident.stillOut());
    json.put("closed", incident.hostsWith(Decision.Action.CLOSE));
    json.put("held", incident.hostsWith(Decision.Action.HOLD));
    json.put("switches", Json.list(incident.switches(), Symptom.Switch::name));
    return json;
  }
}
