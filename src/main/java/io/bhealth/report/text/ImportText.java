package io.bhealth.report.text;

import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.Labels;
import io.bhealth.model.Words;
import io.bhealth.model.dump.Dump;
import io.bhealth.model.dump.Imported;
import io.bhealth.model.fabric.FabricReading;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;

/** What {@code import ibdiagnet} did, and what the dump shows. */
public final class ImportText {
  private static final int MOST_OF_A_KIND = 20;

  private ImportText() {}

  public static String of(Imported imported, Style style) {
    Dump dump = imported.dump();
    FabricReading fabric = dump.fabric();
    Page page = new Page(style);
    page.line(headline(imported));
    page.gap();
    page.field(
        "Time",
        style.time(imported.time())
            + switch (imported.timeSource()) {
              case GIVEN -> "";
              case HEADER -> ", from its header";
              case FILE -> ", when the file was last written; --time sets another";
            });
    page.field(
        "Read",
        Words.count(dump.sections().size(), "section")
            + (dump.skipped().isEmpty() ? "" : "; skipped " + dump.skipped().size() + " more"));
    page.field(
        "Fabric",
        fabric == null
            ? "no sweep: that needs NODES, PORTS and LINKS"
            : Words.count(fabric.ports().size(), "port")
                + (fabric.problems().isEmpty()
                    ? ""
                    : "; partial: " + String.join("; ", fabric.problems())));
    page.field(
        "CNPs",
        dump.counters().isEmpty()
            ? "not in this dump: run ibdiagnet with --congestion_counters"
            : "counters of "
                + Words.count(dump.counters().size(), "adapter port")
                + (imported.portsWithRises() == 0
                    ? ""
                    : "; they rose on " + imported.portsWithRises() + " since the dump before"));
    if (!dump.physics().isEmpty()) {
      page.field(
          "Cables",
          "readings of "
              + Words.count(
                  dump.physics().stream().filter(port -> !port.readings().isEmpty()).count(),
                  "port")
              + ", and the cable's identity at "
              + dump.physics().stream().filter(port -> port.cable() != null).count());
    }
    page.field("Settings", settings(imported));
    imported.findings().stream()
        .collect(Collectors.groupingBy(Finding::kind, LinkedHashMap::new, Collectors.toList()))
        .values()
        .forEach(like -> findings(page, like));
    return page.text();
  }

  private static String headline(Imported imported) {
    return switch (imported.fate()) {
      case STORED ->
          "Stored the dump"
              + (imported.sweep() == null ? "." : " as sweep " + imported.sweep() + ".");
      case DUPLICATE -> "This dump is already stored.";
      case OLDER -> "Read the dump, but did not store it: a later one is stored.";
    };
  }

  private static String settings(Imported imported) {
    if (imported.dump().settings().isEmpty()) {
      return "not in this dump: run ibdiagnet with --congestion_control";
    }
    long count =
        imported.findings().stream()
            .filter(finding -> finding.kind() == FindingKind.CONGESTION_SETTINGS)
            .count();
    return "the audit has " + (count == 0 ? "no findings" : Words.count(count, "finding"));
  }

  private static void findings(Page page, List<Finding> like) {
    for (Finding finding : like.subList(0, Math.min(like.size(), MOST_OF_A_KIND))) {
      page.gap();
      page.field(finding.severity().name(), finding.place() + ": " + Labels.of(finding.kind()));
      page.field("", finding.message());
    }
    if (like.size() > MOST_OF_A_KIND) {
      page.field(
          "", "And " + (like.size() - MOST_OF_A_KIND) + " more of this kind; --json lists them.");
    }
  }
}
