package io.bhealth.report.json;

import io.bhealth.model.Labels;
import io.bhealth.model.LinkChange;
import io.bhealth.model.json.FindingJson;
import io.bhealth.model.json.Json;
import io.bhealth.report.timeline.Timeline;
import io.bhealth.store.Surroundings;
import java.util.LinkedHashMap;
import java.util.Map;

/** A job's timeline, as the API gives it and as its page draws it. */
public final class TimelineJson {
  private TimelineJson() {}

  public static Map<String, Object> write(Timeline timeline) {
    Map<String, Object> errors = new LinkedHashMap<>();
    timeline.errors().forEach((sort, series) -> errors.put(Labels.of(sort), series));
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("from", timeline.steps().from().toString());
    json.put("step_seconds", timeline.steps().step().toMillis() / 1000.0);
    json.put("start", timeline.start().toString());
    json.put("measured_until", timeline.end().toString());
    json.put("running", timeline.running());
    json.put("errors", errors);
    json.put("traced_hosts", timeline.traced());
    json.put("mean_load", timeline.meanLoad());
    json.put("peak_load", timeline.peakLoad());
    json.put("link_changes", Json.list(timeline.linkChanges(), TimelineJson::change));
    json.put("more_link_changes", timeline.moreLinkChanges());
    json.put("swept", Json.list(timeline.swept(), FindingJson::write));
    json.put("neighbours", Json.list(timeline.neighbours(), TimelineJson::neighbour));
    json.put("more_neighbours", timeline.moreNeighbours());
    return json;
  }

  private static Map<String, Object> change(Surroundings.Change seen) {
    LinkChange change = seen.change();
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("time", change.at().time().toString());
    json.put("host", seen.host());
    json.put("port", change.port().toString());
    json.put("from", Values.link(change.from()));
    json.put("to", Values.link(change.to()));
    json.put("worse", change.to().isWorseThan(change.from()));
    return json;
  }

  private static Map<String, Object> neighbour(Timeline.Neighbour neighbour) {
    Map<String, Object> json = JobJson.write(neighbour.job());
    json.put("relation", Labels.of(neighbour.relation()));
    json.put("common_hosts", neighbour.hosts());
    return json;
  }
}
