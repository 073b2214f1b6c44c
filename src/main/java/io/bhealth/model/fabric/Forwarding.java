package io.bhealth.model.fabric;

import java.util.Map;
import java.util.OptionalInt;

/**
 * The switches' unicast forwarding tables.
 *
 * @param tables by switch GUID, each destination LID's output port; {@link #NO_ROUTE} if it has
 *     none
 */
public record Forwarding(Map<String, byte[]> tables) {
  public static final Forwarding NONE = new Forwarding(Map.of());
  public static final int NO_ROUTE = 255;

  public OptionalInt outputPort(String switchGuid, int lid) {
    byte[] table = tables.get(switchGuid);
    int port = table == null || lid >= table.length ? NO_ROUTE : Byte.toUnsignedInt(table[lid]);
    return port == NO_ROUTE ? OptionalInt.empty() : OptionalInt.of(port);
  }
}
