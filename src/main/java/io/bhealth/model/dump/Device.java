package io.bhealth.model.dump;

import org.jspecify.annotations.Nullable;

/**
 * A row of {@code NODES}.
 *
 * @param name its mapped name, or else its description, which is anyone's text
 * @param model its device id, if known
 */
public record Device(String name, boolean isSwitch, @Nullable Long model) {
  /** It is listed as an adapter, but is built into a switch. */
  public boolean isAggregationNode() {
    return name.contains("Aggregation Node");
  }
}
