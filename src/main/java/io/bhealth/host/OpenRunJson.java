package io.bhealth.host;

import io.bhealth.model.PortName;
import io.bhealth.model.json.Fields;
import io.bhealth.model.json.Json;
import io.bhealth.model.json.MomentJson;
import io.bhealth.model.json.PortSampleJson;
import io.bhealth.model.json.PortStatusJson;
import io.bhealth.model.json.RunRefJson;
import io.bhealth.window.OpenRun;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** An open run in the state file. */
final class OpenRunJson {
  private OpenRunJson() {}

  static Map<String, Object> write(OpenRun run) {
    List<Object> sharedErrors = new ArrayList<>();
    run.sharedErrors()
        .forEach(
            (port, amounts) ->
                sharedErrors.add(Map.of("port", port.toString(), "amounts", amounts)));
    Map<String, Object> json = RunRefJson.write(run.ref());
    json.put("start", MomentJson.write(run.start()));
    json.put("baseline", Json.list(run.baseline(), PortSampleJson::write));
    json.put("worst", Json.list(run.worst(), PortStatusJson::write));
    Json.putIfPresent(json, "shared_with", Json.list(run.sharedWith(), RunRefJson::write));
    Json.putIfPresent(json, "shared_errors", sharedErrors);
    return json;
  }

  static OpenRun read(Fields json) {
    Map<PortName, Map<String, Long>> sharedErrors = new TreeMap<>();
    for (Fields port : json.list("shared_errors", fields -> fields)) {
      Fields amounts = port.object("amounts");
      Map<String, Long> byCounter = new TreeMap<>();
      for (String counter : amounts.names()) {
        byCounter.put(counter, amounts.amount(counter));
      }
      sharedErrors.put(port.port("port"), byCounter);
    }
    return new OpenRun(
        RunRefJson.read(json),
        MomentJson.read(json.object("start")),
        json.list("baseline", PortSampleJson::read),
        json.list("worst", PortStatusJson::read),
        json.list("shared_with", RunRefJson::read),
        sharedErrors);
  }
}
