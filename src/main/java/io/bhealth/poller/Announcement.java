package io.bhealth.poller;

import io.bhealth.config.Config;
import io.bhealth.evaluator.IncidentSummary;
import io.bhealth.model.Decision;
import io.bhealth.model.Finding;
import io.bhealth.model.JobId;
import io.bhealth.model.Labels;
import io.bhealth.model.NaturalOrder;
import io.bhealth.model.Notification;
import io.bhealth.model.Symptom;
import io.bhealth.model.Urgency;
import io.bhealth.model.Words;
import io.bhealth.model.json.DecisionJson;
import io.bhealth.model.json.FindingJson;
import io.bhealth.model.json.Json;
import io.bhealth.store.LinkAlerts;
import io.bhealth.store.NotifiedKeys;
import io.bhealth.store.Tables;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a notification says. Whatever it is about, its facts have all the fields of a decision. */
record Announcement(String summary, Urgency severity, Map<String, @Nullable Object> facts) {

  private static final int MOST_NAMED = 4;

  static boolean isWanted(Decision decision, Config config) {
    return decision.action() != Decision.Action.WOULD_CLOSE || config.notifications().wouldClose();
  }

  /** They are all failures, or all openings. */
  static Announcement of(
      Tables tables, List<Decision> decisions, Symptom.@Nullable Switch behind, Config config) {
    Decision first = decisions.get(0);
    Urgency severity = severityOf(decisions, config);
    if (decisions.size() == 1) {
      return new Announcement(
          first.host() + " " + whatWasDone(first.action()) + ": " + first.reason(),
          severity,
          DecisionJson.write(first));
    }
    List<String> hosts = hostsOf(decisions);
    boolean opening = first.action() == Decision.Action.OPEN;
    String reason = count(hosts, behind) + (opening ? " are open again" : " failed together");
    HostStates states = HostStates.read(tables, hosts, Set.of());
    return new Announcement(
        reason + (opening ? "" : states.tally()) + ": " + some(hosts),
        severity,
        ofMany(first.time(), reason, hosts, states, behind, decisions));
  }

  /** As their hosts stand now. */
  static Announcement ofIncidents(Tables tables, List<IncidentSummary> incidents, Config config) {
    List<String> hosts = hostsIn(incidents);
    HostStates states = statesIn(tables, incidents);
    List<Decision> failures = failuresIn(incidents, states, config);
    Symptom.Switch behind = onlySwitchOf(incidents);
    String reason = count(hosts, behind) + " failed together: " + what(incidents);
    Map<String, @Nullable Object> facts =
        ofMany(incidents.get(0).start(), reason, hosts, states, behind, failures);
    putIncidents(facts, incidents.stream().map(IncidentSummary::id).toList());
    return new Announcement(
        reason + states.tally() + ", " + titleOf(incidents) + ": " + some(hosts),
        severityOfIncidents(tables, incidents, config),
        facts);
  }

  /** By the decisions that are theirs, and still hold. */
  static Urgency severityOfIncidents(
      Tables tables, List<IncidentSummary> incidents, Config config) {
    Urgency severity =
        severityOf(failuresIn(incidents, statesIn(tables, incidents), config), config);
    return severity == Urgency.ERROR ? Urgency.CRITICAL : severity;
  }

  /** What follows {@code End of incident 4}. It is empty once they have expired. */
  static String recap(Tables tables, List<IncidentSummary> incidents) {
    if (incidents.isEmpty()) {
      return "";
    }
    List<String> closed = statesIn(tables, incidents).closed();
    return " ("
        + count(hostsIn(incidents), onlySwitchOf(incidents))
        + ": "
        + what(incidents)
        + ")"
        + (closed.isEmpty() ? "" : "; still closed: " + some(closed));
  }

  private static String what(List<IncidentSummary> incidents) {
    return incidents.stream()
        .map(IncidentSummary::what)
        .distinct()
        .collect(Collectors.joining("; "));
  }

  private static HostStates statesIn(Tables tables, List<IncidentSummary> incidents) {
    return HostStates.read(
        tables,
        hostsIn(incidents),
        incidents.stream()
            .flatMap(incident -> incident.stillOut().stream())
            .collect(Collectors.toSet()));
  }

  private static List<Decision> failuresIn(
      List<IncidentSummary> incidents, HostStates states, Config config) {
    return states.inForce(
        incidents.stream()
            .flatMap(incident -> incident.decisions().stream())
            .filter(one -> isWanted(one, config))
            .sorted(Comparator.comparing(Decision::time))
            .toList());
  }

  static Announcement ofLinks(LinkAlerts.Alert alert, Symptom.Switch at, String reason) {
    return new Announcement(
        "Bad link " + reason,
        alert.findings().get(0).isFailure() ? Urgency.ERROR : Urgency.WARNING,
        common(alert.time(), "bad-link", reason, at, alert.findings()));
  }

  static Announcement ofEnd(NotifiedKeys.Subject subject, String summary, Instant now) {
    Map<String, @Nullable Object> facts = common(now, "resolved", summary, subject.at(), List.of());
    facts.put("host", subject.host());
    if (!subject.hosts().isEmpty()) {
      facts.put("hosts", subject.hosts());
    }
    if (subject.kind() == NotifiedKeys.Kind.INCIDENTS) {
      putIncidents(facts, subject.sources());
    }
    return new Announcement(summary, Urgency.INFO, facts);
  }

  /** {@code incident 4} or {@code incidents 4, 5}. */
  static String titleOf(List<IncidentSummary> incidents) {
    return (incidents.size() == 1 ? "incident " : "incidents ")
        + some(incidents.stream().map(one -> Long.toString(one.id())).toList());
  }

  /** {@code n1, n2, n3, n4 and 28 more}. */
  static String some(List<String> names) {
    return names.size() <= MOST_NAMED + 1
        ? String.join(", ", names)
        : String.join(", ", names.subList(0, MOST_NAMED))
            + " and "
            + (names.size() - MOST_NAMED)
            + " more";
  }

  static String pageOf(Symptom.@Nullable Switch at, String otherwise) {
    return at == null ? otherwise : "/fabric?switch=" + at.guid();
  }

  static List<String> hostsOf(List<Decision> decisions) {
    return sorted(decisions.stream().map(Decision::host));
  }

  static List<String> hostsIn(List<IncidentSummary> incidents) {
    return sorted(incidents.stream().flatMap(incident -> incident.hosts().stream()));
  }

  static Symptom.@Nullable Switch onlySwitchOf(List<IncidentSummary> incidents) {
    List<Symptom.Switch> switches =
        incidents.stream().flatMap(incident -> incident.switches().stream()).distinct().toList();
    return switches.size() == 1 ? switches.get(0) : null;
  }

  /** A held host is worst, since jobs still start on it. In a rehearsal it only warns. */
  static Urgency severityOf(List<Decision> decisions, Config config) {
    return decisions.stream()
        .map(
            decision ->
                switch (decision.action()) {
                  case HOLD ->
                      config.closing().enforcesAnywhere() ? Urgency.CRITICAL : Urgency.WARNING;
                  case CLOSE -> Urgency.ERROR;
                  case WOULD_CLOSE -> Urgency.WARNING;
                  case OPEN -> Urgency.INFO;
                })
        .min(Comparator.naturalOrder())
        .orElse(Urgency.WARNING);
  }

  private static String whatWasDone(Decision.Action action) {
    return switch (action) {
      case CLOSE -> "closed";
      case OPEN -> "open again";
      case HOLD -> "left open at the cap";
      case WOULD_CLOSE -> "would be closed";
    };
  }

  static String count(List<String> hosts, Symptom.@Nullable Switch behind) {
    return Words.count(hosts.size(), "host")
        + (behind == null ? "" : " behind switch " + behind.name());
  }

  private static List<String> sorted(Stream<String> hosts) {
    return hosts.distinct().sorted(NaturalOrder::compare).toList();
  }

  private static void putIncidents(Map<String, @Nullable Object> facts, List<Long> ids) {
    facts.put("incident", ids.get(0));
    facts.put("incidents", ids);
  }

  private static Map<String, @Nullable Object> ofMany(
      Instant time,
      String reason,
      List<String> hosts,
      HostStates states,
      Symptom.@Nullable Switch behind,
      List<Decision> decisions) {
    Map<String, @Nullable Object> json =
        common(
            time,
            decisions.stream()
                .map(Decision::action)
                .min(Comparator.naturalOrder())
                .map(Labels::of)
                .orElse("incident"),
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
    json.put("closed", states.closed());
    json.put("failing_open", states.failingOpen());
    json.put("decisions", Json.list(decisions, DecisionJson::write));
    return json;
  }

  private static Map<String, @Nullable Object> common(
      Instant time,
      String action,
      String reason,
      Symptom.@Nullable Switch at,
      List<Finding> findings) {
    Map<String, @Nullable Object> json = Notification.facts(time, action, reason);
    json.put("findings", Json.list(findings, FindingJson::write));
    if (at != null) {
      json.put("switch", at.name());
      json.put("switch_guid", at.guid());
    }
    return json;
  }
}
