package io.bhealth.model.json;

import io.bhealth.model.CableId;
import io.bhealth.model.Internal;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A {@link CableId}, as a field that is absent when it is unknown. */
@Internal
public final class CableIdJson {
  private static final String FIELD = "module";

  private CableIdJson() {}

  public static void put(Map<String, Object> json, @Nullable CableId cable) {
    if (cable != null) {
      json.put(FIELD, write(cable));
    }
  }

  /** For users' JSON, in which the unknown is null. */
  public static void show(Map<String, @Nullable Object> json, @Nullable CableId cable) {
    json.put(FIELD, cable == null ? null : write(cable));
  }

  public static Map<String, Object> write(CableId cable) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("vendor", cable.vendor());
    json.put("part", cable.part());
    json.put("serial", cable.serial());
    return json;
  }

  public static @Nullable CableId in(Fields json) {
    if (!json.has(FIELD)) {
      return null;
    }
    Fields cable = json.object(FIELD);
    return new CableId(cable.text("vendor"), cable.text("part"), cable.text("serial"));
  }
}
