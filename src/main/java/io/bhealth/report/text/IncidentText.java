package io.bhealth.report.text;

import io.bhealth.evaluator.IncidentSummary;
import io.bhealth.model.Decision;
import io.bhealth.model.Internal;
import io.bhealth.model.Symptom;
import io.bhealth.model.Words;
import io.bhealth.report.HostRanges;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;

/** The list of incidents, one line each. */
@Internal
public final class IncidentText {
  private static final int MOST_SWITCHES = 2;

  private IncidentText() {}

  public static String list(List<IncidentSummary> incidents, Style style) {
    Table table = new Table("ID", "BEGAN", "LASTED", "HOSTS", "CLOSED", "WHAT");
    for (IncidentSummary incident : incidents) {
      Instant end = incident.end();
      table.row(
          incident.id(),
          style.time(incident.start()),
          end == null ? "goes on" : Words.duration(Duration.between(incident.start(), end)),
          incident.hosts().size(),
          incident.hostsWith(Decision.Action.CLOSE).size(),
          what(incident)
              + ": "
              + HostRanges.of(incident.hosts())
              + (end == null || incident.stillOut().isEmpty()
                  ? ""
                  : "; not back: " + HostRanges.of(incident.stillOut())));
    }
    return table.render(style);
  }

  public static String what(IncidentSummary incident) {
    return incident.what() + behind(incident.switches());
  }

  private static String behind(List<Symptom.Switch> switches) {
    if (switches.isEmpty()) {
      return "";
    }
    return " behind "
        + (switches.size() > MOST_SWITCHES
            ? switches.size() + " switches"
            : switches.stream().map(Symptom.Switch::name).collect(Collectors.joining(" and ")));
  }
}
