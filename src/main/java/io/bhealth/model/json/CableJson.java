package io.bhealth.model.json;

import io.bhealth.model.Labels;
import io.bhealth.model.fabric.Cable;
import io.bhealth.model.fabric.SwitchPort;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A {@link Cable}, as fields of a finding or a step. */
public final class CableJson {
  private CableJson() {}

  /** Adds the fields. With no cable they say that this is the host's own view. */
  public static void write(@Nullable Cable cable, Map<String, @Nullable Object> json) {
    SwitchPort near = cable == null ? null : cable.switchPort();
    SwitchPort far = cable == null ? null : cable.farSwitch();
    json.put("end", Labels.of(cable == null ? Cable.End.HOST : cable.end()));
    json.put("switch", near == null ? null : near.name());
    json.put("switch_port", near == null ? null : near.number());
    if (cable != null) {
      json.put("switch_guid", cable.switchPort().guid());
      json.put("peer", cable.farName());
      json.put("peer_port", far == null ? null : far.number());
      json.put("peer_guid", far == null ? null : far.guid());
    }
  }

  public static @Nullable Cable read(Fields json) {
    if (!json.has("switch")) {
      return null;
    }
    return new Cable(
        json.label("end", Cable.End.class),
        new SwitchPort(json.text("switch_guid"), json.text("switch"), json.integer("switch_port")),
        json.has("peer_guid")
            ? new SwitchPort(json.text("peer_guid"), json.text("peer"), json.integer("peer_port"))
            : null,
        json.text("peer"));
  }
}
