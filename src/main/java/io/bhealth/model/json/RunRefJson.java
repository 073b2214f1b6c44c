package io.bhealth.model.json;

import io.bhealth.model.Caller;
import io.bhealth.model.Internal;
import io.bhealth.model.JobId;
import io.bhealth.model.RunRef;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A {@link RunRef}. */
public final class RunRefJson {
  private static final String BRIEF = "_in_brief";
  private static final int NUMBERS = 5;

  private RunRefJson() {}

  public static Map<String, Object> write(RunRef run) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("job_id", run.job().id());
    json.put("job_index", run.job().index());
    json.put("caller", run.caller().user());
    json.put("privileged", run.caller().privileged());
    json.put("sequence", run.sequence());
    return json;
  }

  public static RunRef read(Fields json) {
    return new RunRef(
        new JobId(json.amount("job_id"), json.integer("job_index")),
        new Caller(json.text("caller"), json.flag("privileged")),
        json.amount("sequence"));
  }

  /**
   * Writes a list. On a crowded host these are most of a record, so the store has them briefly:
   * their callers, each named once, and five numbers each.
   */
  @Internal
  public static void put(
      Map<String, Object> json, String name, List<RunRef> runs, boolean briefly) {
    if (!briefly || runs.size() <= 2) {
      Json.putIfPresent(json, name, Json.list(runs, RunRefJson::write));
      return;
    }
    Map<String, Integer> callers = new LinkedHashMap<>();
    long[] numbers = new long[runs.size() * NUMBERS];
    int next = 0;
    for (RunRef run : runs) {
      numbers[next++] = run.job().id();
      numbers[next++] = run.job().index();
      numbers[next++] = callers.computeIfAbsent(run.caller().user(), unused -> callers.size());
      numbers[next++] = run.caller().privileged() ? 1 : 0;
      numbers[next++] = run.sequence();
    }
    json.put(name + BRIEF, Map.of("callers", callers.keySet(), "numbers", numbers));
  }

  /** Reads a list in either form. */
  @Internal
  public static List<RunRef> readAll(Fields json, String name) {
    if (!json.has(name + BRIEF)) {
      return json.list(name, RunRefJson::read);
    }
    Fields brief = json.object(name + BRIEF);
    List<String> callers = brief.texts("callers");
    long[] numbers = brief.amounts("numbers");
    List<RunRef> runs = new ArrayList<>();
    for (int i = 0; i < numbers.length; i += NUMBERS) {
      if (i + NUMBERS > numbers.length || numbers[i + 2] >= callers.size()) {
        throw brief.invalid("numbers", "five for each run");
      }
      runs.add(
          new RunRef(
              new JobId(numbers[i], (int) numbers[i + 1]),
              new Caller(callers.get((int) numbers[i + 2]), numbers[i + 3] == 1),
              numbers[i + 4]));
    }
    return List.copyOf(runs);
  }
}
