package io.bhealth.host;

import io.bhealth.model.PortName;
import io.bhealth.model.RunRef;
import io.bhealth.model.json.Fields;
import io.bhealth.model.json.Json;
import io.bhealth.model.json.MomentJson;
import io.bhealth.model.json.ObservationJson;
import io.bhealth.model.json.PortSampleJson;
import io.bhealth.model.json.PortStatusJson;
import io.bhealth.model.json.RunRefJson;
import io.bhealth.window.OpenRun;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The open runs in the state file. On a host full of small jobs each shares with all the others, so
 * a run is written out once, in {@code known_runs}, and elsewhere goes by its sequence number.
 */
final class OpenRunsJson {
  private OpenRunsJson() {}

  static void put(Map<String, Object> state, List<OpenRun> runs) {
    Map<Long, RunRef> known = new HashMap<>();
    for (OpenRun run : runs) {
      known.put(run.ref().sequence(), run.ref());
      for (RunRef other : run.sharedWith()) {
        known.put(other.sequence(), other);
      }
    }
    Json.putIfPresent(state, "known_runs", Json.list(known.values(), RunRefJson::write));
    Json.putIfPresent(state, "open_runs", Json.list(runs, OpenRunsJson::write));
  }

  static List<OpenRun> read(Fields state) {
    Map<Long, RunRef> known = new HashMap<>();
    for (RunRef run : state.list("known_runs", RunRefJson::read)) {
      known.put(run.sequence(), run);
    }
    return state.list("open_runs", json -> read(json, known));
  }

  private static Map<String, Object> write(OpenRun run) {
    List<Object> sharedErrors = new ArrayList<>();
    run.sharedErrors()
        .forEach(
            (port, amounts) ->
                sharedErrors.add(Map.of("port", port.toString(), "amounts", amounts)));
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("sequence", run.ref().sequence());
    json.put("start", MomentJson.write(run.start()));
    json.put("baseline", Json.list(run.baseline(), PortSampleJson::write));
    json.put("worst", Json.list(run.worst(), PortStatusJson::write));
    Json.putIfPresent(
        json, "shared_with", Json.list(run.sharedWith(), other -> Long.toString(other.sequence())));
    Json.putIfPresent(json, "shared_errors", sharedErrors);
    ObservationJson.put(json, run.observations());
    return json;
  }

  private static OpenRun read(Fields json, Map<Long, RunRef> known) {
    Map<PortName, Map<String, Long>> sharedErrors = new TreeMap<>();
    for (Fields port : json.list("shared_errors", fields -> fields)) {
      Fields amounts = port.object("amounts");
      Map<String, Long> byCounter = new TreeMap<>();
      for (String counter : amounts.names()) {
        byCounter.put(counter, amounts.amount(counter));
      }
      sharedErrors.put(port.port("port"), byCounter);
    }
    List<RunRef> sharedWith = new ArrayList<>();
    for (String sequence : json.texts("shared_with")) {
      sharedWith.add(find(known, Long.parseLong(sequence)));
    }
    return new OpenRun(
        find(known, json.amount("sequence")),
        MomentJson.read(json.object("start")),
        json.list("baseline", PortSampleJson::read),
        json.list("worst", PortStatusJson::read),
        sharedWith,
        sharedErrors,
        ObservationJson.in(json));
  }

  private static RunRef find(Map<Long, RunRef> known, long sequence) {
    RunRef run = known.get(sequence);
    if (run == null) {
      throw new IllegalArgumentException("known_runs lacks run " + sequence);
    }
    return run;
  }
}
