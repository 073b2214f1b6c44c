package io.bhealth.poller;

import static java.util.Objects.requireNonNull;

import io.bhealth.closing.Incident;
import io.bhealth.evaluator.IncidentSummary;
import io.bhealth.model.Decision;
import io.bhealth.model.Finding;
import io.bhealth.model.JobId;
import io.bhealth.model.Labels;
import io.bhealth.model.Symptom;
import io.bhealth.model.Words;
import io.bhealth.model.fabric.SwitchPort;
import io.bhealth.model.json.DecisionJson;
import io.bhealth.model.json.FindingJson;
import io.bhealth.model.json.Json;
import io.bhealth.store.LinkAlerts;
import java.time.Instant;
import java.util.Comparator;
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
    return ofMany(
        incident.decisions().get(0).time(),
        incident.hosts(),
        new Symptom.Switch(behind.guid(), behind.name()),
        incident.decisions(),
        "");
  }

  static Map<String, Object> write(IncidentSummary incident) {
    List<Decision> failures =
        incident.decisions().stream()
            .filter(
                decision ->
                    decision.action() == Decision.Action.CLOSE
                        || decision.action() == Decision.Action.HOLD)
            .toList();
    Map<String, Object> json =
        ofMany(
            incident.start(),
            incident.hosts(),
            incident.switches().size() == 1 ? incident.switches().get(0) : null,
            failures,
            ": " + incident.what());
    json.put("incident", incident.id());
    return json;
  }

  private static Map<String, Object> ofMany(
      Instant time,
      List<String> hosts,
      Symptom.@Nullable Switch behind,
      List<Decision> decisions,
      String detail) {
    Decision.Action action =
        decisions.stream().map(Decision::action).min(Comparator.naturalOrder()).orElse(null);
    String reason =
        Words.count(hosts.size(), "host")
            + (behind == null ? "" : " behind switch " + behind.name())
            + (action == Decision.Action.OPEN ? " are open again" : " failed together")
            + detail;
    Map<String, @Nullable Object> json =
        common(
            time,
            action == null ? "incident" : Labels.of(action),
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
    json.put("hosts", hosts);
    json.put("decisions", Json.list(decisions, DecisionJson::write));
    return json;
  }

  static Map<String, Object> write(LinkAlerts.Alert alert) {
    Finding worst = alert.findings().get(0);
    int others = alert.findings().size() - 1;
    String reason =
        worst.place() + ": " + worst.summary() + (others == 0 ? "" : " and " + others + " more");
    SwitchPort at = requireNonNull(worst.cable()).switchPort();
    return common(
        alert.time(),
        "bad-link",
        reason,
        new Symptom.Switch(at.guid(), at.name()),
        alert.findings());
  }

  private static Map<String, @Nullable Object> common(
      Instant time,
      String action,
      String reason,
      Symptom.@Nullable Switch at,
      List<Finding> findings) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("time", Instant.ofEpochSecond(time.getEpochSecond()).toString());
    json.put("host", null);
    json.put("action", action);
    json.put("reason", reason);
    json.put("jobs", List.of());
    json.put("findings", Json.list(findings, FindingJson::write));
    json.put("switch", at == null ? null : at.name());
    json.put("switch_guid", at == null ? null : at.guid());
    return json;
  }
}
