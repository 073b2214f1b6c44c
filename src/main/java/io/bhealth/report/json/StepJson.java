package io.bhealth.report.json;

import io.bhealth.model.json.Json;
import io.bhealth.report.ClosedHost;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The steps that prove a repair, or open a host. */
final class StepJson {
  private StepJson() {}

  static List<Object> write(List<ClosedHost.Step> steps) {
    return Json.list(
        steps, step -> new TreeMap<>(Map.of("text", step.text(), "commands", step.commands())));
  }
}
