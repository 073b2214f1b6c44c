package io.bhealth.report.json;

import io.bhealth.model.Labels;
import io.bhealth.model.json.DecisionJson;
import io.bhealth.model.json.Json;
import io.bhealth.report.replay.Comparison;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What {@code replay --json} prints. */
public final class ReplayJson {
  private ReplayJson() {}

  public static Map<String, @Nullable Object> write(@Nullable Comparison comparison) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("from", comparison == null ? null : Values.time(comparison.from()));
    json.put("to", comparison == null ? null : Values.time(comparison.to()));
    json.put("rounds", comparison == null ? 0 : comparison.rounds());
    json.put(
        "live", Json.list(comparison == null ? List.of() : comparison.live(), DecisionJson::write));
    json.put(
        "replayed",
        Json.list(comparison == null ? List.of() : comparison.replayed(), DecisionJson::write));
    json.put(
        "differences",
        comparison == null
            ? List.of()
            : comparison.pairs().stream()
                .filter(pair -> pair.change() != Comparison.Change.SAME)
                .map(ReplayJson::difference)
                .toList());
    return json;
  }

  private static Map<String, @Nullable Object> difference(Comparison.Pair pair) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("host", pair.either().host());
    json.put("change", Labels.of(pair.change()));
    json.put("live", pair.live() == null ? null : DecisionJson.write(pair.live()));
    json.put("replayed", pair.replayed() == null ? null : DecisionJson.write(pair.replayed()));
    return json;
  }
}
