package io.bhealth.model.json;

import io.bhealth.model.Moment;
import java.util.LinkedHashMap;
import java.util.Map;

/** A {@link Moment}, to the millisecond. */
public final class MomentJson {
  private MomentJson() {}

  public static Map<String, Object> write(Moment moment) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("boot_id", moment.bootId());
    json.put("uptime_ms", moment.uptime().toMillis());
    json.put("time_ms", moment.time().toEpochMilli());
    return json;
  }

  public static Moment read(Fields json) {
    return new Moment(json.text("boot_id"), json.millis("uptime_ms"), json.time("time_ms"));
  }
}
