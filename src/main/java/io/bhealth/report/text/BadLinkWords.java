package io.bhealth.report.text;

import static java.util.Objects.requireNonNull;

import io.bhealth.model.Evidence;
import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.Internal;
import io.bhealth.model.Words;
import io.bhealth.model.fabric.Cable;
import io.bhealth.report.BadLink;
import io.bhealth.report.FabricReport;
import io.bhealth.report.FabricState;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The phrases about the fabric that its report and its pages share. */
@Internal
public final class BadLinkWords {
  public static final String UNSWEPT =
      "the fabric has not been swept, so only the host end of each cable is seen.";

  private BadLinkWords() {}

  /** The answer, whose first word is a status. */
  public static String headline(FabricReport report) {
    FabricState state = report.state();
    if (state.sweep() == null) {
      return "UNKNOWN: " + UNSWEPT;
    }
    List<Finding> findings = report.onCables();
    int bad = BadLink.among(findings).size();
    int between = BadLink.among(state.betweenSwitches()).size();
    long congested =
        findings.stream()
            .filter(finding -> finding.kind() == FindingKind.CONGESTION)
            .map(finding -> requireNonNull(finding.cable()).identity())
            .distinct()
            .count();
    if (findings.isEmpty()) {
      if (state.comparedWith() == null) {
        return "UNKNOWN: no link that was seen is down or slow, but errors show only with a second sweep.";
      }
      return state.isWhole() && report.caveats().isEmpty()
          ? "OK: no bad link was found."
          : "UNKNOWN: no bad link was found, but not all of the fabric has been measured up to now.";
    }
    return (findings.get(0).isFailure() ? "FAIL: " : "WARN: ")
        + (bad == 0
            ? "no bad link was found"
            : Words.count(bad, "bad link") + " (" + between + " between switches)")
        + (congested == 0
            ? ""
            : ", and " + congested + (congested == 1 ? " link is" : " links are") + " congested")
        + ".";
  }

  /** Which sweep the list rests on, and how far back it looks. */
  public static String basis(FabricState state, Style style, Instant now) {
    Instant time = requireNonNull(state.sweep()).row().time();
    Instant before = state.comparedWith();
    return "As of the sweep of %s, %s. ".formatted(style.time(time), ListText.age(time, now))
        + (before == null
            ? "It is the first, so it shows the links' states alone: errors and congestion are unknown."
            : "Errors between switches are those of the 24 h before it, or of the last three sweeps if that is longer; on a host's cable, those at either end that count against the host now, or keep it closed. Congestion is that since "
                + style.time(before)
                + ". Idle links prove nothing.");
  }

  /** {@code n01 mlx5_0/1}, or the name of an adapter in no known host. */
  public static String adapter(Finding finding) {
    return finding.host() == null
        ? requireNonNull(finding.cable()).farName()
        : finding.host() + (finding.port() == null ? "" : " " + finding.port().name());
  }

  /** Which end saw it, and when. */
  public static String seen(Finding finding, @Nullable Instant since, Style style) {
    Cable cable = finding.cable();
    Evidence rise = finding.evidence();
    return "seen at "
        + (cable == null || cable.end() == Cable.End.HOST ? "the host" : cable.switchPort())
        + (rise != null
            ? ", " + style.span(rise.from(), rise.to())
            : since != null ? " since " + style.time(since) : "");
  }

  /** What follows the first so many of a link's jobs. */
  public static String otherJobs(BadLink link, int shown) {
    int rest = link.jobs().size() - shown;
    if (link.jobs().isEmpty()) {
      return link.moreJobs() ? "none of the latest" : "none on record";
    }
    return rest > 0
        ? "and " + (link.moreJobs() ? "at least " : "") + rest + " more"
        : link.moreJobs() ? "and perhaps more" : "";
  }
}
