package io.bhealth.report.text;

import io.bhealth.model.Decision;
import io.bhealth.model.Labels;
import io.bhealth.model.Words;
import io.bhealth.report.replay.Comparison;
import java.time.Duration;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A replay: the totals on each side, then every decision with its counterpart. */
public final class ReplayText {
  private ReplayText() {}

  public static String of(Comparison comparison, Style style) {
    Page page = new Page(style);
    page.field(
        "History",
        style.time(comparison.from())
            + " to "
            + style.time(comparison.to())
            + " ("
            + Words.duration(Duration.between(comparison.from(), comparison.to()))
            + ", "
            + Words.count(comparison.rounds(), "round")
            + " of the poller)");
    page.field("Happened", totals(comparison.live()));
    page.field("Policy", totals(comparison.replayed()));
    String changes =
        Arrays.stream(Comparison.Change.values())
            .filter(change -> change != Comparison.Change.SAME && comparison.count(change) > 0)
            .map(change -> comparison.count(change) + " " + Labels.of(change))
            .collect(Collectors.joining(", "));
    page.field("Changes", changes.isEmpty() ? "none" : changes);
    if (!comparison.pairs().isEmpty()) {
      Table table = new Table("HOST", "CHANGE", "HAPPENED", "POLICY", "REASON");
      for (Comparison.Pair pair : comparison.pairs()) {
        table.row(
            pair.either().host(),
            Labels.of(pair.change()),
            cell(pair.live(), style),
            cell(pair.replayed(), style),
            pair.either().reason());
      }
      page.gap();
      page.table(table);
    }
    return page.text();
  }

  private static String totals(List<Decision> decisions) {
    if (decisions.isEmpty()) {
      return "no host closed, or left open at the cap";
    }
    Map<Decision.Action, Integer> counts = new EnumMap<>(Decision.Action.class);
    decisions.forEach(decision -> counts.merge(decision.action(), 1, Integer::sum));
    StringJoiner text = new StringJoiner(", ");
    counts.forEach((action, count) -> text.add(count + " " + Labels.of(action)));
    return text
        + " on "
        + Words.count(decisions.stream().map(Decision::host).distinct().count(), "host");
  }

  private static @Nullable String cell(@Nullable Decision decision, Style style) {
    return decision == null
        ? null
        : Labels.of(decision.action()) + " " + style.time(decision.time());
  }
}
