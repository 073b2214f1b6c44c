package io.bhealth.report.ticket;

import io.bhealth.model.Internal;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where a host or a switch stands, by the site's inventory.
 *
 * @param details the inventory's further columns, under the names that bhealth knows them by
 * @param remark why a part is unknown, or cannot be trusted
 */
@Internal
public record Location(
    @Nullable String rack,
    @Nullable String position,
    Map<String, String> details,
    @Nullable String remark) {
  static Location unknown(String why) {
    return new Location(null, null, Map.of(), why);
  }
}
