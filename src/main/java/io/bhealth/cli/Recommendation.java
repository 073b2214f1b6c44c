package io.bhealth.cli;

import io.bhealth.congestion.tuning.Setting;
import io.bhealth.ib.OpensmOptions;
import io.bhealth.poller.Tuning;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The fixed setting as lines of opensm.conf, beside the site's own values.
 *
 * @param current empty if the file could not be read or tuned
 */
record Recommendation(Map<String, Integer> options, Map<String, Integer> current) {
  private static final String WHY =
      "on bhealth's model of a small fabric, tuning gained under 1% over this setting, and needed steady traffic for that";
  private static final String ASSUMES =
      "200 Gb/s links, a cc_cct of 3:0,3:1,...,3:127, control by queue pair, and a victim mask with every port that faces an adapter";
  private static final int SERVICE_LEVEL_0 = 1;

  /** For the file as the turn found it, and what the turn then did. */
  static Recommendation after(Tuning tuning, Optional<OpensmOptions> found) {
    if (found.isEmpty()) {
      return new Recommendation(OpensmOptions.optionsFor(Setting.FIXED, SERVICE_LEVEL_0), Map.of());
    }
    Map<String, Integer> options = found.get().optionsFor(Setting.FIXED);
    return new Recommendation(
        options,
        switch (tuning.result()) {
          case APPLIED -> found.get().with(tuning.after()).valuesOf(options.keySet());
          case UNCHANGED, ADVISED, DECLINED -> found.get().valuesOf(options.keySet());
          // A failure can leave either the old values or the new.
          case FAILED -> Map.of();
        });
  }

  List<String> lines() {
    List<String> lines = new ArrayList<>();
    lines.add(
        "Recommended: a fixed setting instead of tuning, with congestion.apply off. In opensm.conf:");
    options.forEach(
        (option, value) -> lines.add("  " + option + " " + value + yours(option, value)));
    lines.add("Why: " + WHY + ".");
    lines.add("It assumes " + ASSUMES + ".");
    lines.add(
        "These values have run on no hardware. To try them, see \"Loading a fixed setting\" in docs/tuning.md.");
    return lines;
  }

  Map<String, @Nullable Object> json() {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    fields.put("threshold", Setting.FIXED.threshold());
    fields.put("marking_rate", Setting.FIXED.markingRate());
    fields.put("ccti_increase", Setting.FIXED.cctiIncrease());
    fields.put("ccti_timer", Setting.FIXED.cctiTimer());
    fields.put("reason", WHY);
    fields.put("assumes", ASSUMES);
    fields.put("options", options);
    fields.put("current", current.isEmpty() ? null : current);
    return fields;
  }

  private String yours(String option, int value) {
    Integer own = current.get(option);
    if (own == null) {
      return "";
    }
    return own == value ? "  # as yours" : "  # yours is " + own;
  }
}
