package io.bhealth.model.json;

import io.bhealth.model.Labels;
import io.bhealth.model.Link;
import io.bhealth.model.LinkState;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A {@link Link}. */
public final class LinkJson {
  private LinkJson() {}

  public static Map<String, Object> write(Link link) {
    Map<String, Object> json = speed(link);
    json.put("state", Labels.of(link.state()));
    return json;
  }

  public static Link read(Fields json) {
    return new Link(
        json.label("state", LinkState.class), rate(json), width(json), json.flag("fdr10"));
  }

  static Map<String, Object> speed(Link link) {
    Map<String, Object> json = speed(link.rateGbps(), link.width());
    if (link.fdr10()) {
      json.put("fdr10", true);
    }
    return json;
  }

  static Map<String, Object> speed(@Nullable Double rateGbps, @Nullable Integer width) {
    Map<String, Object> json = new LinkedHashMap<>();
    Json.putIfPresent(json, "rate_gbps", rateGbps);
    Json.putIfPresent(json, "lanes", width);
    return json;
  }

  static @Nullable Double rate(Fields json) {
    return json.decimalOrNull("rate_gbps");
  }

  static @Nullable Integer width(Fields json) {
    return json.integerOrNull("lanes");
  }
}
