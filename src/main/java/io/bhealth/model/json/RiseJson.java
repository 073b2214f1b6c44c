package io.bhealth.model.json;

import io.bhealth.model.Internal;
import io.bhealth.model.Rise;
import java.util.LinkedHashMap;
import java.util.Map;

/** A {@link Rise}. */
public final class RiseJson {
  private RiseJson() {}

  public static Map<String, Object> write(Rise rise) {
    return write(rise, false);
  }

  /** The brief form is for the store alone. */
  @Internal
  public static Map<String, Object> write(Rise rise, boolean briefly) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("port", rise.port().toString());
    json.put("counter", rise.counter());
    json.put("amount", rise.amount());
    if (rise.lowerBound()) {
      json.put("lower_bound", true);
    }
    json.put("from", MomentJson.write(rise.from()));
    json.put("to", MomentJson.write(rise.to()));
    Json.putIfPresent(json, "load", rise.load());
    RunRefJson.put(json, "runs", rise.runs(), briefly);
    return json;
  }

  public static Rise read(Fields json) {
    return new Rise(
        json.port("port"),
        json.text("counter"),
        json.amount("amount"),
        json.flag("lower_bound"),
        MomentJson.read(json.object("from")),
        MomentJson.read(json.object("to")),
        json.decimalOrNull("load"),
        RunRefJson.readAll(json, "runs"));
  }
}
