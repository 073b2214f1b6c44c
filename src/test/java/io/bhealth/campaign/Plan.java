package io.bhealth.campaign;

import java.util.EnumSet;
import java.util.Set;

/**
 * What a cell plays.
 *
 * @param spells how many busy spells, one in four days
 * @param storyOf the host whose every event is printed, or null
 */
record Plan(long seed, int spells, boolean sweeps, Set<LookAlike> lookAlikes, String storyOf) {

  static Plan whole(long seed, boolean sweeps, String storyOf) {
    return new Plan(seed, 6, sweeps, EnumSet.allOf(LookAlike.class), storyOf);
  }

  String mode() {
    return sweeps ? "with sweeps" : "without sweeps";
  }
}
