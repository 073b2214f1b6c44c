package io.bhealth.host;

import io.bhealth.model.Moment;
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

/** The open runs in the state file. */
final class OpenRunsJson {
  private OpenRunsJson() {}

  static void put(Map<String, Object> state, OpenRuns open) {
    Json.putIfPresent(state, "open_runs", Json.list(open.runs(), OpenRunsJson::write));
    List<RunRef> gone = new ArrayList<>();
    List<Long> until = new ArrayList<>();
    for (OpenRuns.Gone run : open.gone()) {
      gone.add(run.ref());
      until.add(run.until());
    }
    RunRefJson.put(state, "gone_runs", gone, true);
    Json.putIfPresent(state, "gone_until", until);
    putSharedErrors(state, open.shared().totals());
  }

  static OpenRuns read(Fields state) {
    List<RunRef> refs = RunRefJson.readAll(state, "gone_runs");
    long[] until = refs.isEmpty() ? new long[0] : state.amounts("gone_until");
    if (until.length != refs.size()) {
      throw state.invalid("gone_until", "a number for each run");
    }
    List<OpenRuns.Gone> gone = new ArrayList<>();
    for (int i = 0; i < until.length; i++) {
      gone.add(new OpenRuns.Gone(refs.get(i), until[i]));
    }
    return new OpenRuns(
        state.list(
            "open_runs",
            json ->
                new PackedRun(
                    RunRefJson.read(json),
                    MomentJson.read(json.object("start")),
                    json.text("readings"))),
        gone,
        new SharedErrors(sharedErrors(state)));
  }

  /** In format 1 each run lists what it has shared, by the sequences in {@code known_runs}. */
  static OpenRuns readFormat1(Fields state) {
    Map<Long, RunRef> known = new HashMap<>();
    state.list("known_runs", RunRefJson::read).forEach(run -> known.put(run.sequence(), run));
    List<Fields> runs = state.list("open_runs", json -> json);
    SharedErrors all = new SharedErrors(runs.isEmpty() ? Map.of() : sharedErrors(runs.get(0)));
    List<PackedRun> open = new ArrayList<>();
    Map<Long, Long> until = new HashMap<>();
    for (Fields json : runs) {
      OpenRun run =
          readReadings(
              find(known, json.amount("sequence")), MomentJson.read(json.object("start")), json);
      open.add(PackedRun.of(OpenRuns.sharing(run, List.of(), all.minus(run.sharedErrors()))));
      json.texts("shared_with")
          .forEach(other -> until.put(Long.valueOf(other), run.ref().sequence() + 1));
    }
    open.forEach(run -> until.remove(run.ref().sequence()));
    return new OpenRuns(
        open,
        until.entrySet().stream()
            .sorted(Map.Entry.comparingByValue())
            .map(run -> new OpenRuns.Gone(find(known, run.getKey()), run.getValue()))
            .toList(),
        all);
  }

  static Map<String, Object> writeReadings(OpenRun run) {
    Map<String, Object> json = writeWorst(run);
    json.put("baseline", Json.list(run.baseline(), PortSampleJson::write));
    putSharedErrors(json, run.sharedErrors());
    return json;
  }

  /** The part that later samples can change. */
  static Map<String, Object> writeWorst(OpenRun run) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("worst", Json.list(run.worst(), PortStatusJson::write));
    ObservationJson.put(json, run.observations());
    return json;
  }

  static OpenRun readReadings(RunRef ref, Moment start, Fields json) {
    return new OpenRun(
        ref,
        start,
        json.list("baseline", PortSampleJson::read),
        json.list("worst", PortStatusJson::read),
        List.of(),
        sharedErrors(json),
        ObservationJson.in(json));
  }

  private static Map<String, Object> write(PackedRun run) {
    Map<String, Object> json = RunRefJson.write(run.ref());
    json.put("start", MomentJson.write(run.start()));
    json.put("readings", run.readings());
    return json;
  }

  private static void putSharedErrors(
      Map<String, Object> json, Map<PortName, Map<String, Long>> errors) {
    List<Object> ports = new ArrayList<>();
    for (Map.Entry<PortName, Map<String, Long>> port : errors.entrySet()) {
      ports.add(Map.of("port", port.getKey().toString(), "amounts", port.getValue()));
    }
    Json.putIfPresent(json, "shared_errors", ports);
  }

  private static Map<PortName, Map<String, Long>> sharedErrors(Fields json) {
    Map<PortName, Map<String, Long>> errors = new TreeMap<>();
    for (Fields port : json.list("shared_errors", fields -> fields)) {
      Fields amounts = port.object("amounts");
      Map<String, Long> byCounter = new TreeMap<>();
      for (String counter : amounts.names()) {
        byCounter.put(counter, amounts.amount(counter));
      }
      errors.put(port.port("port"), byCounter);
    }
    return errors;
  }

  private static RunRef find(Map<Long, RunRef> known, long sequence) {
    RunRef run = known.get(sequence);
    if (run == null) {
      throw new IllegalArgumentException("known_runs lacks run " + sequence);
    }
    return run;
  }
}
