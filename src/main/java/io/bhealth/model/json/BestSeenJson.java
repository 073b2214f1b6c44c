package io.bhealth.model.json;

import io.bhealth.model.BestSeen;
import io.bhealth.model.Pcie;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A {@link BestSeen}. */
public final class BestSeenJson {
  private BestSeenJson() {}

  public static Map<String, Object> write(BestSeen best) {
    Map<String, Object> json = LinkJson.speed(best.link());
    putPcie(json, best.pcie());
    return json;
  }

  public static BestSeen read(Fields json) {
    return new BestSeen(LinkJson.rate(json), LinkJson.width(json), pcie(json), json.flag("fdr10"));
  }

  static void putPcie(Map<String, Object> json, @Nullable Pcie pcie) {
    if (pcie != null) {
      json.put("pcie_lanes", pcie.width());
      json.put("pcie_gts", pcie.speedGts());
    }
  }

  static @Nullable Pcie pcie(Fields json) {
    return json.has("pcie_lanes")
        ? new Pcie(json.integer("pcie_lanes"), json.decimal("pcie_gts"))
        : null;
  }
}
