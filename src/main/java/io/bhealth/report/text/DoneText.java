package io.bhealth.report.text;

import io.bhealth.model.Decision;
import io.bhealth.report.HostStanding;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** What bhealth did about the faults that a job or an array met, and how those hosts stand now. */
record DoneText(
    List<Decision> decisions,
    Map<String, HostStanding> failingHosts,
    Style style,
    Folding folding) {
  void write(Sheet sheet) {
    sheet.field("Done", actions());
    sheet.field("Now", standings());
  }

  private List<String> actions() {
    Map<Decision.Action, List<Decision>> byAction =
        decisions.stream()
            .collect(
                Collectors.groupingBy(Decision::action, LinkedHashMap::new, Collectors.toList()));
    List<String> lines = new ArrayList<>();
    byAction.forEach(
        (action, like) -> {
          if (folding.folds(like.size())) {
            lines.add(
                done(action, folding.hosts(like.stream().map(Decision::host).toList()))
                    + " from "
                    + style.time(like.get(0).time()));
          } else {
            like.forEach(
                decision ->
                    lines.add(
                        done(action, decision.host())
                            + " at "
                            + style.time(decision.time())
                            + (action == Decision.Action.OPEN ? ": " + decision.reason() : "")));
          }
        });
    return lines.isEmpty() && !failingHosts.isEmpty()
        ? List.of("bhealth has closed no host because of this job")
        : lines;
  }

  private static String done(Decision.Action action, String hosts) {
    return switch (action) {
      case CLOSE -> "bhealth closed " + hosts;
      case OPEN -> "reopened " + hosts;
      case HOLD -> "the cap on closures kept open " + hosts;
      case WOULD_CLOSE -> "bhealth would have closed " + hosts;
    };
  }

  private List<String> standings() {
    Map<String, List<String>> byState = new LinkedHashMap<>();
    failingHosts.forEach(
        (host, standing) -> {
          String plain =
              standing.lsfStatus() == null
                  ? "not listed by LSF"
                  : "LSF status " + standing.lsfStatus();
          String state = standing.notes().isEmpty() ? plain : String.join(", ", standing.notes());
          byState.computeIfAbsent(state, unused -> new ArrayList<>()).add(host);
        });
    return byState.entrySet().stream()
        .map(entry -> folding.hosts(entry.getValue()) + ": " + entry.getKey())
        .toList();
  }
}
