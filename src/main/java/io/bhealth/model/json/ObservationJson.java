package io.bhealth.model.json;

import io.bhealth.model.Internal;
import io.bhealth.model.Moment;
import io.bhealth.model.Observation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Lists of {@link Observation}s. One that has no moment has that of the one before it. */
@Internal
public final class ObservationJson {
  private static final String FIELD = "observations";

  private ObservationJson() {}

  /** As a field that is absent when the list is empty. */
  public static void put(Map<String, Object> json, List<Observation> observations) {
    Json.putIfPresent(json, FIELD, write(observations));
  }

  public static List<Observation> in(Fields json) {
    return in(json, FIELD);
  }

  public static List<Object> write(List<Observation> observations) {
    List<Object> list = new ArrayList<>();
    Map<String, Object> last = Map.of();
    for (Observation one : observations) {
      Map<String, Object> json = new LinkedHashMap<>();
      json.put("signal", one.signal());
      Json.putIfPresent(json, "port", Objects.toString(one.port(), null));
      Json.putIfPresent(json, "label", one.label().isEmpty() ? null : one.label());
      Map<String, Object> at = MomentJson.write(one.at());
      Json.putIfPresent(json, "at", at.equals(last) ? null : at);
      last = at;
      Json.putIfPresent(json, "value", one.value());
      Json.putIfPresent(json, "own_limit", one.ownLimit());
      Json.putIfPresent(json, "own_floor", one.ownFloor());
      Json.putIfPresent(json, "window_ms", one.window().isZero() ? null : one.window().toMillis());
      list.add(json);
    }
    return list;
  }

  public static List<Observation> in(Fields holder, String field) {
    List<Observation> list = new ArrayList<>();
    for (Fields json : holder.list(field, same -> same)) {
      Moment at =
          json.has("at") || list.isEmpty()
              ? MomentJson.read(json.object("at"))
              : list.get(list.size() - 1).at();
      list.add(
          new Observation(
              json.text("signal"),
              json.has("port") ? json.port("port") : null,
              Objects.requireNonNullElse(json.textOrNull("label"), ""),
              at,
              json.signedOrNull("value"),
              json.signedOrNull("own_limit"),
              json.signedOrNull("own_floor"),
              json.has("window_ms") ? json.millis("window_ms") : Duration.ZERO));
    }
    return List.copyOf(list);
  }
}
