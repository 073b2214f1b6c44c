package io.bhealth.model.json;

import io.bhealth.model.Epoch;
import java.util.LinkedHashMap;
import java.util.Map;

/** An {@link Epoch}. */
public final class EpochJson {
  private EpochJson() {}

  public static Map<String, Object> write(Epoch epoch) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("state_id", epoch.stateId());
    json.put("number", epoch.number());
    json.put("start", MomentJson.write(epoch.start()));
    return json;
  }

  public static Epoch read(Fields json) {
    return new Epoch(
        json.text("state_id"), json.integer("number"), MomentJson.read(json.object("start")));
  }
}
