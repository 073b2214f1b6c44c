package io.bhealth.model.json;

import io.bhealth.model.Caller;
import io.bhealth.model.JobId;
import io.bhealth.model.RunRef;
import java.util.LinkedHashMap;
import java.util.Map;

/** A {@link RunRef}. */
public final class RunRefJson {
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
}
