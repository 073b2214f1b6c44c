package io.bhealth.report.json;

import io.bhealth.model.Internal;
import io.bhealth.model.Labels;
import io.bhealth.model.json.Json;
import io.bhealth.report.ClusterStatus;
import io.bhealth.report.HostGroup;
import io.bhealth.report.Overview;
import io.bhealth.store.Notifications;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The JSON of {@code status}. */
@Internal
public final class StatusJson {
  private StatusJson() {}

  public static Map<String, Object> write(ClusterStatus status) {
    Overview overview = status.overview();
    Map<String, Object> counts = new LinkedHashMap<>();
    Stream.of(HostGroup.values())
        .forEach(group -> counts.put(Labels.of(group), overview.in(group).size()));
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("cluster", overview.cluster());
    json.put("poller", Labels.of(status.life()));
    json.put("poller_heard", Values.time(status.poller() == null ? null : status.poller().time()));
    json.put("mode", status.mode());
    json.put("lsf_answered", Values.time(status.lsfAnswered()));
    json.put("last_sweep", Values.time(overview.lastSweep()));
    json.put("sweep_problem", status.sweepProblem());
    json.put(
        "notifications_waiting",
        status.notifications().stream().mapToLong(Notifications.Queue::waiting).sum());
    json.put("hosts", counts);
    json.put("closed", Json.list(status.closedByUs(), HostJson::write));
    json.put("closed_by_others", Json.list(status.closedByOthers(), HostJson::write));
    json.put("incidents", Json.list(status.incidents(), IncidentJson::write));
    json.put(
        "waiting_for_a_person",
        Json.list(
            status.todo(), one -> new TreeMap<>(Map.of("what", one.text(), "hosts", one.hosts()))));
    json.put("caveats", overview.caveats());
    return json;
  }
}
