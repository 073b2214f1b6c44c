package io.bhealth.poller;

import static java.util.Objects.requireNonNull;

import io.bhealth.closing.Incident;
import io.bhealth.model.Decision;
import io.bhealth.model.Finding;
import io.bhealth.model.JobId;
import io.bhealth.model.Labels;
import io.bhealth.model.Words;
import io.bhealth.model.fabric.SwitchPort;
import io.bhealth.model.json.DecisionJson;
import io.bhealth.model.json.FindingJson;
import io.bhealth.model.json.Json;
import io.bhealth.store.LinkAlerts;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the notify command gets when it is not one host's decision. The fields of one are all there.
 */
final class AnnouncementJson {
  private AnnouncementJson() {}

  static Map<String, Object> write(Incident incident, SwitchPort behind) {
    List<Decision> decisions = incident.decisions();
    Decision.Action action = Collections.min(decisions.stream().map(Decision::action).toList());
    String reason =
        Words.count(incident.hosts().size(), "host")
            + " behind switch "
            + behind.name()
            + (action == Decision.Action.OPEN ? " are open again" : " failed together");
    Map<String, @Nullable Object> json =
        common(
            decisions.get(0).time(),
            Labels.of(action),
            reason,
            behind,
            decisions.stream().flatMap(decision -> decision.findings().stream()).toList());
    json.put(
        "jobs",
        decisions.stream()
            .flatMap(decision -> decision.jobs().stream())
            .distinct()
            .sorted()
            .map(JobId::toString)
            .toList());
    json.put("hosts", incident.hosts());
    json.put("decisions", Json.list(decisions, DecisionJson::write));
    return json;
  }

  static Map<String, Object> write(LinkAlerts.Alert alert) {
    Finding worst = alert.findings().get(0);
    int others = alert.findings().size() - 1;
    String reason =
        worst.place() + ": " + worst.summary() + (others == 0 ? "" : " and " + others + " more");
    return common(
        alert.time(),
        "bad-link",
        reason,
        requireNonNull(worst.cable()).switchPort(),
        alert.findings());
  }

  private static Map<String, @Nullable Object> common(
      Instant time, String action, String reason, SwitchPort at, List<Finding> findings) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("time", Instant.ofEpochSecond(time.getEpochSecond()).toString());
    json.put("host", null);
    json.put("action", action);
    json.put("reason", reason);
    json.put("jobs", List.of());
    json.put("findings", Json.list(findings, FindingJson::write));
    json.put("switch", at.name());
    json.put("switch_guid", at.guid());
    return json;
  }
}
