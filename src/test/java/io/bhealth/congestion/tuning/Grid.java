package io.bhealth.congestion.tuning;

import java.util.ArrayList;
import java.util.List;

/** The settings among which the best fixed one and the oracle choose. */
final class Grid {
  /** The example in ibccconfig's help. */
  static final Setting IBCCCONFIG = new Setting(15, 1, 1, 150);

  static final List<Setting> SETTINGS = settings();

  private Grid() {}

  private static List<Setting> settings() {
    List<Setting> grid = new ArrayList<>();
    for (int threshold : new int[] {4, 10, 15}) {
      for (int markingRate : new int[] {0, 3, 15, 127}) {
        for (int increase : new int[] {1, 4}) {
          for (int timer : new int[] {3, 10, 50}) {
            grid.add(new Setting(threshold, markingRate, increase, timer));
          }
        }
      }
    }
    grid.add(IBCCCONFIG);
    // It hardly marks.
    grid.add(new Setting(15, 2048, 1, 50));
    return List.copyOf(grid);
  }
}
