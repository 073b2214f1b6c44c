package io.bhealth.model.json;

import io.bhealth.model.Internal;
import io.bhealth.model.Observation;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A list of {@link Observation}s, as a field that is absent when it is empty. */
@Internal
public final class ObservationJson {
  private static final String FIELD = "observations";

  private ObservationJson() {}

  public static void put(Map<String, Object> json, List<Observation> observations) {
    Json.putIfPresent(json, FIELD, Json.list(observations, ObservationJson::write));
  }

  public static List<Observation> in(Fields json) {
    return json.list(FIELD, ObservationJson::read);
  }

  public static Map<String, Object> write(Observation observation) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("signal", observation.signal());
    Json.putIfPresent(json, "port", Objects.toString(observation.port(), null));
    json.put("label", observation.label());
    json.put("at", MomentJson.write(observation.at()));
    Json.putIfPresent(json, "value", observation.value());
    Json.putIfPresent(json, "own_limit", observation.ownLimit());
    return json;
  }

  public static Observation read(Fields json) {
    return new Observation(
        json.text("signal"),
        json.has("port") ? json.port("port") : null,
        json.text("label"),
        MomentJson.read(json.object("at")),
        json.signedOrNull("value"),
        json.signedOrNull("own_limit"));
  }
}
