package io.bhealth.report.text;

import io.bhealth.congestion.Congestion;
import io.bhealth.congestion.Flow;
import io.bhealth.congestion.Part;
import io.bhealth.congestion.Tree;
import io.bhealth.model.Internal;
import io.bhealth.model.Labels;
import io.bhealth.model.Traffic;
import io.bhealth.model.Words;
import io.bhealth.report.congestion.CongestionReport;
import io.bhealth.report.congestion.JobCongestion;
import io.bhealth.report.congestion.RecentCongestion;
import io.bhealth.report.congestion.RecentRoot;
import io.bhealth.report.congestion.TreeReport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** Congestion trees in words, for the terminal and the pages. */
public final class CongestionText {
  private CongestionText() {}

  /** With {@code all}, every victim and job is listed. */
  public static String of(CongestionReport report, Style style, boolean all) {
    Page page = new Page(style);
    Folding folding = new Folding(all);
    if (!report.windows().isEmpty()) {
      page.line(summary(report, style));
    }
    report.caveats().forEach(page::line);
    for (TreeReport one : report.trees()) {
      Tree tree = one.tree();
      page.gap();
      page.line(kind(tree) + ": " + tree.root());
      page.field("Window", window(one.window(), style));
      page.field("Root", figures(tree.root()));
      page.field("Sure", confidence(tree));
      page.field("Victims", victims(tree));
      page.field("", folding.first(tree.victims(), victim -> victim + ": " + figures(victim)));
      page.field("Fed by", jobs(one.jobsThat(Part.Role.FEEDS), folding));
      page.field("Suffering", jobs(one.jobsThat(Part.Role.SUFFERS), folding));
    }
    return page.text();
  }

  /** One sentence on a report that has windows. */
  public static String summary(CongestionReport report, Style style) {
    return (report.treeCount() == 0
            ? "No congestion tree was found"
            : Words.count(report.treeCount(), "congestion tree"))
        + " in "
        + windows(report.windows(), style)
        + ".";
  }

  /** The last hour in a few words, to follow a heading. */
  @Internal
  public static String summary(RecentCongestion recent, Style style) {
    String period = Words.duration(RecentRoot.PERIOD);
    if (recent.extent() == RecentCongestion.Extent.NONE) {
      return "unknown: it takes two sweeps, the later one in the last " + period;
    }
    return (recent.roots().isEmpty()
            ? "none found in " + windows(recent.calm(), style)
            : Words.count(recent.treeCount(), "tree")
                + " with "
                + Words.count(recent.roots().size(), "root")
                + " in "
                + period)
        + (recent.extent() == RecentCongestion.Extent.PARTIAL
            ? "; part of the fabric is unknown"
            : "");
  }

  private static String windows(List<Congestion> windows, Style style) {
    Double peak =
        windows.stream()
            .map(Congestion::load)
            .filter(Objects::nonNull)
            .max(Double::compare)
            .orElse(null);
    return Words.count(windows.size(), "window")
        + ", "
        + style.span(windows.get(0).from(), windows.get(windows.size() - 1).to())
        + (peak == null
            ? ", at unknown load"
            : Traffic.isIdle(peak)
                ? ", on an idle fabric"
                : ", at up to " + Words.percent(peak) + " fabric load");
  }

  public static String kind(Tree tree) {
    return switch (tree.kind()) {
      case SLOW_RECEIVER -> "Slow receiver";
      case OVERSUBSCRIBED_RECEIVER -> "Oversubscribed receiver";
      case OVERLOADED_LINK -> "Overloaded link";
      case UNBALANCED_ROUTING -> "Unbalanced routing";
    };
  }

  public static String window(Congestion window, Style style) {
    Double load = window.load();
    return style.span(window.from(), window.to())
        + " ("
        + Words.duration(Duration.between(window.from(), window.to()))
        + "), fabric "
        + (Traffic.isIdle(load) ? "idle" : Words.load(load));
  }

  /** {@code at 30% load, waiting about 60% of the time}. */
  public static String figures(Flow flow) {
    Double stalled = flow.stalled();
    String wait =
        stalled == null
            ? "wait unknown"
            : stalled == 0 && !flow.atLeast()
                ? "not waiting"
                : "waiting "
                    + (flow.atLeast() ? "at least " : "about ")
                    + Words.percent(stalled)
                    + " of the time";
    return (Traffic.isIdle(flow.load()) ? "sending almost nothing" : Words.load(flow.load()))
        + ", "
        + wait;
  }

  public static String confidence(Tree tree) {
    return Labels.of(tree.confidence())
        + " confidence"
        + tree.doubts().stream().map(doubt -> "; " + doubt.words()).collect(Collectors.joining());
  }

  public static String victims(Tree tree) {
    return tree.victimCount() == 0
        ? "none"
        : Words.count(tree.victimCount(), "link")
            + " held up by the root, and not at fault"
            + (tree.victimCount() > tree.victims().size()
                ? "; " + tree.victims().size() + " are kept"
                : "");
  }

  public static String reasons(Part part) {
    return Labels.of(part.confidence()) + " confidence: " + String.join("; ", part.reasons());
  }

  /** The lines of a job's report; none if it had no part in any tree. */
  static List<String> ofJob(JobCongestion job, Style style, Folding folding) {
    List<String> lines =
        new ArrayList<>(folding.first(job.involvements(), one -> sentence(one, style)));
    if (job.cut()) {
      lines.add(
          "Only the job's latest trees were read; `bhealth congestion --since` has the rest.");
    }
    return lines;
  }

  private static String sentence(JobCongestion.Involvement one, Style style) {
    return "%s (%s). %s at %s, %s; %s%s.%s"
        .formatted(
            one.part().role() == Part.Role.FEEDS ? "Caused congestion" : "Suffered congestion",
            reasons(one.part()),
            kind(one.tree()),
            one.tree().root(),
            figures(one.tree().root()),
            style.span(one.window().from(), one.window().to()),
            one.windows() == 1 ? "" : " and " + Words.count(one.windows() - 1, "other window"),
            one.tree().doubts().isEmpty() ? "" : " The root has " + confidence(one.tree()) + ".");
  }

  private static List<String> jobs(List<TreeReport.Member> jobs, Folding folding) {
    return jobs.isEmpty()
        ? List.of("no known job")
        : folding.first(
            jobs,
            member ->
                "job "
                    + member.job().id()
                    + ", "
                    + JobText.describe(member.job())
                    + " ("
                    + reasons(member.part())
                    + ")");
  }
}
