package io.bhealth.report.json;

import io.bhealth.model.Internal;
import io.bhealth.model.Labels;
import io.bhealth.model.Verdict;
import io.bhealth.model.json.FindingJson;
import io.bhealth.model.json.Json;
import io.bhealth.report.FabricState;
import io.bhealth.report.HostGroup;
import io.bhealth.report.Overview;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The JSON of the cluster's overview. */
public final class OverviewJson {
  private OverviewJson() {}

  /** Each list holds its first few, beside its whole count. */
  public static Map<String, Object> write(Overview overview) {
    Map<String, Object> groups = new LinkedHashMap<>();
    for (HostGroup group : HostGroup.values()) {
      groups.put(Labels.of(group), firstFew(overview.in(group), HostJson::write));
    }
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("cluster", overview.cluster());
    json.put("mode", overview.enforcing() ? "enforce" : "observe");
    json.put("caveats", overview.caveats());
    json.put("hosts", groups);
    json.put("last_sweep", Values.time(overview.lastSweep()));
    json.put(
        "switch_links",
        overview.lastSweep() == null ? null : firstFew(overview.linkFaults(), FindingJson::write));
    json.put("jobs", Json.list(overview.jobs(), JobJson::write));
    json.put("verdicts_last_hour", counts(overview.lastHour()));
    json.put("verdicts_running", counts(overview.running()));
    return json;
  }

  /** The same, with the sweep before the last, without which links show no errors. */
  @Internal
  public static Map<String, Object> write(Overview overview, FabricState fabric) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>(write(overview));
    json.put("compared_with", Values.time(fabric.comparedWith()));
    return json;
  }

  private static Map<String, Object> counts(Map<Verdict, Long> jobs) {
    Map<String, Object> verdicts = new LinkedHashMap<>();
    for (Verdict verdict : Verdict.values()) {
      verdicts.put(Labels.of(verdict), jobs.getOrDefault(verdict, 0L));
    }
    return verdicts;
  }

  private static <T> Map<String, Object> firstFew(List<T> all, Function<T, ?> codec) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("total", all.size());
    json.put("items", Json.list(all.stream().limit(Overview.SHOWN).toList(), codec));
    return json;
  }
}
