package io.bhealth.report.text;

import io.bhealth.judge.LinkJudge;
import io.bhealth.model.Finding;
import io.bhealth.model.Internal;
import io.bhealth.model.Labels;
import io.bhealth.model.Words;
import io.bhealth.model.fabric.Cable;
import io.bhealth.report.BadLink;
import io.bhealth.report.FabricReport;
import io.bhealth.report.FabricState;
import io.bhealth.report.HostRanges;
import io.bhealth.report.HostSummary;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The fabric's bad links and its switches, or those of one switch and its ports. */
@Internal
public final class FabricText {
  private static final int LINKS = 20;
  private static final int JOBS = 8;

  private final FabricReport report;
  private final Style style;
  private final boolean all;
  private final Page page;

  /** Without {@code all}, long lists are cut, and the switches that are ok only counted. */
  public FabricText(FabricReport report, Style style, boolean all) {
    this.report = report;
    this.style = style;
    this.all = all;
    this.page = new Page(style);
  }

  public String ofFabric(List<BadLink> links) {
    heading(BadLinkWords.headline(report));
    if (report.state().sweep() == null) {
      page.field(
          "Next",
          "Run `bhealth sweep`, or set sweep.interval. `bhealth hosts` shows the hosts' ends.");
    } else {
      links(links);
      switches();
    }
    return page.text();
  }

  public String ofSwitch(FabricState.Judged judged, List<BadLink> links) {
    FabricState.Switch node = judged.node();
    heading(
        "%s: switch %s, GUID %s, %s."
            .formatted(
                judged.health(),
                node.name(),
                node.guid(),
                node.isReached()
                    ? "has " + node.up() + " of " + Words.count(node.ports().size(), "port") + " up"
                    : "was not reached by the last sweep"));
    links(links);
    Table table = new Table("PORT", "LINK", "OTHER END", "HOST", "FINDINGS");
    for (FabricState.Port port : node.ports()) {
      List<String> found = new ArrayList<>();
      judged
          .on(port)
          .forEach(one -> found.add(Labels.of(one.severity()) + " " + Labels.of(one.kind())));
      if (port.unmeasured()) {
        found.add("unmeasured");
      }
      table.row(
          port.number(),
          LinkJudge.describe(port.link()),
          port.peer() == null ? null : port.peer() + " port " + port.peerPort(),
          port.host(),
          found.isEmpty() ? null : found.stream().distinct().collect(Collectors.joining(", ")));
    }
    page.gap();
    page.table(table);
    return page.text();
  }

  private void heading(String headline) {
    page.headline(headline);
    page.gap();
    page.field("Note", report.caveats());
    if (report.state().sweep() != null) {
      page.field("Seen", BadLinkWords.basis(report.state(), style, report.now()));
    }
  }

  private void links(List<BadLink> links) {
    Collection<List<BadLink>> cables =
        links.stream()
            .collect(
                Collectors.groupingBy(
                    link -> link.cable().identity(), LinkedHashMap::new, Collectors.toList()))
            .values();
    cables.stream().limit(all ? Long.MAX_VALUE : LINKS).forEach(this::cable);
    if (!all && cables.size() > LINKS) {
      page.gap();
      page.line("And " + Words.count(cables.size() - LINKS, "more link") + "; --all lists them.");
    }
  }

  /** The findings on one cable, worst first. */
  private void cable(List<BadLink> links) {
    BadLink worst = links.get(0);
    Cable cable = worst.cable();
    page.gap();
    page.field(
        Labels.of(worst.finding().severity()),
        cable.isBetweenSwitches()
            ? cable.toString()
            : BadLinkWords.adapter(worst.finding()) + " to " + cable);
    worst.notes().forEach(note -> page.field("", "Noted: " + HostWords.remark(note, style::time)));
    for (BadLink link : links) {
      Finding finding = link.finding();
      page.field(
          "",
          "%s: %s; %s"
              .formatted(
                  Labels.of(finding.kind()),
                  finding.message(),
                  BadLinkWords.seen(finding, link.since(), style)));
      int shown = all ? link.jobs().size() : JOBS;
      page.field(
          "",
          "Jobs that met it: "
              + Stream.concat(
                      link.jobs().stream().limit(shown).map(job -> job.id().toString()),
                      Stream.of(BadLinkWords.otherJobs(link, shown)))
                  .collect(Collectors.joining(" ")));
    }
    if (cable.isBetweenSwitches()) {
      page.field(
          "",
          "Hosts behind it: "
              + (worst.hosts().isEmpty() ? "none known" : HostRanges.of(worst.hosts())));
    }
    String place = report.state().argument(cable.switchPort());
    page.field("", "All jobs that cross it: `bhealth jobs --link " + place + "`");
    if (links.stream().anyMatch(link -> link.finding().kind().needsRepair())) {
      page.field(
          "",
          "For the repair: `bhealth ticket "
              + Objects.toString(worst.finding().host(), place)
              + "`");
    }
  }

  private void switches() {
    List<FabricState.Judged> judged = report.state().judged();
    List<FabricState.Judged> shown =
        judged.stream().filter(one -> all || one.health() != HostSummary.Health.OK).toList();
    Table table =
        new Table(
                "SWITCH", "HEALTH", "TIER", "PORTS UP", "FAULTS", "CONGESTED", "UNMEASURED", "GUID")
            .withStatusIn("HEALTH");
    for (FabricState.Judged one : shown) {
      FabricState.Switch node = one.node();
      table.row(
          node.name(),
          Labels.of(one.health()),
          report.tiers().of(node.guid()),
          node.isReached() ? node.up() + " of " + node.ports().size() : "not reached",
          Objects.toString(one.faults(), "unknown"),
          Objects.toString(one.congestedIfKnown(), "unknown"),
          node.unmeasured(),
          node.guid());
    }
    page.gap();
    if (!shown.isEmpty()) {
      page.table(table);
    }
    if (shown.size() < judged.size()) {
      page.gap();
      page.line(
          "Switches that are ok: %d of %d; --all lists them."
              .formatted(judged.size() - shown.size(), judged.size()));
    }
  }
}
