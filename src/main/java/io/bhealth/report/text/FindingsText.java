package io.bhealth.report.text;

import io.bhealth.model.Evidence;
import io.bhealth.model.Finding;
import io.bhealth.model.FindingKind;
import io.bhealth.model.Labels;
import io.bhealth.model.PortId;
import io.bhealth.model.Severity;
import io.bhealth.report.text.JobWords.Remarked;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Findings as paragraphs: where, how much, when, and whose. Many of one sort fold into one. */
final class FindingsText {
  private record Sort(FindingKind kind, Severity severity, String what, boolean onHost) {
    static Sort of(Remarked entry) {
      Finding finding = entry.finding();
      String what = finding.evidence() == null ? finding.summary() : finding.evidence().counter();
      return new Sort(finding.kind(), finding.severity(), what, finding.host() != null);
    }
  }

  private FindingsText() {}

  static void write(Page page, Style style, Folding folding, List<Remarked> entries) {
    Map<Sort, List<Remarked>> sorts =
        entries.stream()
            .collect(Collectors.groupingBy(Sort::of, LinkedHashMap::new, Collectors.toList()));
    for (List<Remarked> like : sorts.values()) {
      if (folding.folds(like.size())) {
        write(page, style, like.get(0));
        List<String> hosts =
            like.stream()
                .skip(1)
                .map(entry -> entry.finding().host())
                .filter(Objects::nonNull)
                .toList();
        page.field(
            "",
            "And "
                + (like.size() - 1)
                + " more like it, "
                + (hosts.isEmpty() ? "between switches" : "on " + folding.hosts(hosts))
                + "; --all lists them.");
      } else {
        like.forEach(entry -> write(page, style, entry));
      }
    }
    page.gap();
  }

  /** Whether the fault is older than the job, if that is known. */
  static List<String> history(Finding finding) {
    Boolean before = finding.beforeJob();
    if (before == null) {
      return List.of();
    }
    if (finding.kind().isLinkState()) {
      return List.of(
          before
              ? "The link was already like this before the job."
              : "The link was as expected when the job started.");
    }
    return List.of(
        before
            ? "It also rose in the 24 h before the job."
            : "No rise was seen in the 24 h before the job.");
  }

  private static void write(Page page, Style style, Remarked entry) {
    Finding finding = entry.finding();
    page.gap();
    page.field(
        finding.severity().name(),
        ((finding.host() == null && finding.cable() == null) ? "the job" : finding.place())
            + ": "
            + Labels.of(finding.kind())
            + identity(finding.port()));
    page.field("", finding.message());
    Evidence evidence = finding.evidence();
    if (evidence != null) {
      page.field("", "When: " + style.span(evidence.from(), evidence.to()));
    }
    if (!entry.remarks().isEmpty()) {
      page.field("", String.join(" ", entry.remarks()));
    }
  }

  private static String identity(@Nullable PortId port) {
    StringJoiner text = new StringJoiner(", ", " (", ")").setEmptyValue("");
    if (port != null && port.guid() != null) {
      text.add("GUID " + port.guid());
    }
    if (port != null && port.pciAddress() != null) {
      text.add("PCI " + port.pciAddress());
    }
    return text.toString();
  }
}
