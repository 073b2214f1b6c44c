package io.bhealth.report.text;

import io.bhealth.model.Finding;
import io.bhealth.model.Labels;
import io.bhealth.model.NaturalOrder;
import io.bhealth.model.Words;
import io.bhealth.model.fabric.Cable;
import io.bhealth.report.Advice;
import io.bhealth.report.SweepDiff;
import io.bhealth.report.SweepSummary;
import io.bhealth.store.SweepRow;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The difference of two sweeps: the answer, its window and load, and the findings by area. */
public final class SweepDiffText {
  private final SweepDiff diff;
  private final Style style;
  private final Folding folding;
  private final Page page;

  private SweepDiffText(SweepDiff diff, Style style, boolean all) {
    this.diff = diff;
    this.style = style;
    this.folding = new Folding(all);
    this.page = new Page(style);
  }

  public static String of(SweepDiff diff, Style style, boolean all) {
    return new SweepDiffText(diff, style, all).write();
  }

  private String write() {
    page.headline(headline());
    page.gap();
    window();
    area(Advice.Area.HARDWARE, "Hardware: cables, ports and adapters");
    area(Advice.Area.TOPOLOGY, "Topology: routing and provisioning");
    area(Advice.Area.MEASUREMENT, "Unmeasured: neither healthy nor faulty");
    page.gap();
    page.field("Minor", folding.first(diff.minor(), SweepDiffText::minor));
    page.field("Changed", folding.first(diff.changes(), change -> change));
    if (!diff.restarted().isEmpty()) {
      page.field(
          "Restarted",
          folding.cut(String.join(", ", diff.restarted()))
              + ": flaps and errors from a switch's restart are not counted.");
    }
    if (!diff.rebooted().isEmpty()) {
      page.field("Rebooted", folding.hosts(diff.rebooted()) + ": a reboot is no flap.");
    }
    page.gap();
    page.field("Next", diff.findings().stream().map(SweepDiffText::advice).distinct().toList());
    return page.text();
  }

  private String headline() {
    int hardware = diff.in(Advice.Area.HARDWARE).size();
    int topology = diff.in(Advice.Area.TOPOLOGY).size();
    boolean gaps = !diff.in(Advice.Area.MEASUREMENT).isEmpty();
    if (hardware + topology > 0) {
      return "%s: %s and %s%s."
          .formatted(
              diff.findings().get(0).isFailure() ? "Fail" : "Warn",
              Words.count(hardware, "hardware finding"),
              Words.count(topology, "topology finding"),
              gaps ? ", and part of the fabric was not measured" : "");
    }
    if (gaps) {
      return "Unknown: no fault in what was measured, but part of the fabric was not.";
    }
    if (diff.earlier() == null) {
      return "No result: no link is down or slow, but one sweep cannot show errors.";
    }
    SweepDiff.Load load = diff.load();
    if (load.idle() == load.measured()) {
      return "No result: no link is down or slow and no counter reached a limit, but "
          + (load.measured() == 0 ? "the load is unknown." : "every link was idle.");
    }
    return "Clean: no link is down or slow, and no counter reached a limit"
        + (load.idle() == 0 ? "." : "; the idle links are not proven.");
  }

  private void window() {
    SweepSummary earlier = diff.earlier();
    SweepRow later = diff.later().row();
    if (earlier == null) {
      SweepText.describe(page, style, folding, "Sweep", diff.later());
      page.field("Window", "none, so link states alone: rises need two sweeps.");
      return;
    }
    SweepText.describe(page, style, folding, "From", earlier);
    SweepText.describe(page, style, folding, "To", diff.later());
    page.field("Window", Words.duration(Duration.between(earlier.row().time(), later.time())));
    SweepDiff.Load load = diff.load();
    String measured =
        load.measured() == 0
            ? "not measured"
            : load.idle() == load.measured()
                ? "measured on " + Words.count(load.measured(), "link") + ": idle"
                : "measured on %s: median %s, highest %s, %d idle"
                    .formatted(
                        Words.count(load.measured(), "link"),
                        Words.percent(load.median()),
                        Words.percent(load.highest()),
                        load.idle());
    page.field("Load", (later.load() == null ? "" : '"' + later.load() + "\"; ") + measured);
  }

  private void area(Advice.Area area, String heading) {
    Map<List<Object>, List<Finding>> sorts = new LinkedHashMap<>();
    for (Finding finding : diff.in(area)) {
      String what = finding.evidence() == null ? finding.message() : finding.evidence().counter();
      sorts
          .computeIfAbsent(
              List.of(finding.kind(), finding.severity(), what), unused -> new ArrayList<>())
          .add(finding);
    }
    if (!sorts.isEmpty()) {
      page.gap();
      page.line(heading);
    }
    for (List<Finding> like : sorts.values()) {
      int shown = folding.folds(like.size()) ? 1 : like.size();
      for (Finding finding : like.subList(0, shown)) {
        page.field(finding.severity().name(), finding.place() + ": " + Labels.of(finding.kind()));
        page.field("", finding.message());
      }
      if (shown < like.size()) {
        page.field(
            "",
            "And %d more like it, at %s; --all lists them."
                .formatted(like.size() - shown, switches(like.subList(shown, like.size()))));
      }
    }
  }

  /** {@code leaf01 (3), leaf02 (1)}. */
  private String switches(List<Finding> findings) {
    Map<String, Integer> counts = new TreeMap<>(NaturalOrder::compare);
    findings.stream()
        .flatMap(finding -> Stream.ofNullable(finding.cable()))
        .forEach(cable -> counts.merge(cable.switchPort().name(), 1, Integer::sum));
    return folding.cut(
        counts.entrySet().stream()
            .map(entry -> entry.getKey() + " (" + entry.getValue() + ")")
            .collect(Collectors.joining(", ")));
  }

  private static String minor(SweepDiff.Minor minor) {
    Cable cable = minor.step().cable();
    String place =
        cable.isBetweenSwitches()
            ? cable.toString()
            : cable.farName() + (cable.end() == Cable.End.SWITCH ? " at " : " on ") + cable;
    return "%s: %s %s %s"
        .formatted(
            place,
            minor.counter(),
            LinksText.amount(minor.rise()),
            Words.load(minor.step().load()));
  }

  private static String advice(Finding finding) {
    return switch (finding.kind()) {
      case LINK_DOWN ->
          "A link that is down: check the node at its far end, then its cable. INIT or ARMED points at the subnet manager.";
      case LINK_DEGRADED ->
          "A slow link: reseat both ends, and replace the cable if it stays slow.";
      case LINK_FLAP, PHYSICAL_ERRORS, PCIE_DEGRADED ->
          "Errors or flaps: change one thing at a time (reseat, cable, port, adapter), and sweep before and after a load.";
      case UPSTREAM_ERRORS -> "Upstream errors: the packets were damaged on another link.";
      case CONGESTION, TRANSPORT_ERRORS ->
          "Congestion: look at routing, oversubscription and the job's placement. A new cable will not help.";

      case UNMEASURED ->
          "Unmeasured ports: `bhealth sweep --reset` frees saturated counters; sweep again for the rest.";
      default -> finding.message();
    };
  }
}
