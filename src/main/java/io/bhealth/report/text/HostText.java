package io.bhealth.report.text;

import io.bhealth.judge.LinkJudge;
import io.bhealth.model.Decision;
import io.bhealth.model.Exemption;
import io.bhealth.model.Finding;
import io.bhealth.model.Labels;
import io.bhealth.model.Observation;
import io.bhealth.model.PortStatus;
import io.bhealth.report.Cabling;
import io.bhealth.report.ClosedHost;
import io.bhealth.report.HostReport;
import io.bhealth.report.HostSources;
import io.bhealth.report.HostSummary;
import io.bhealth.report.Repairs;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;

/** The report on one host: how it is now, then what happened to it and to its jobs. */
public final class HostText {
  private static final int LATEST = 10;

  private final HostReport report;
  private final Style style;
  private final Folding folding;
  private final Page page;

  private HostText(HostReport report, Style style, boolean all) {
    this.report = report;
    this.style = style;
    this.folding = new Folding(all);
    this.page = new Page(style);
  }

  /** Without {@code all}, each part of the history shows its latest entries only. */
  public static String of(HostReport report, Style style, boolean all) {
    return new HostText(report, style, all).write();
  }

  private String write() {
    HostSummary host = report.summary();
    heading(host);
    ports();
    report.ports().forEach(this::cable);
    List<JobWords.Remarked> entries = new ArrayList<>();
    host.findings().forEach(finding -> entries.add(new JobWords.Remarked(finding, List.of())));
    host.spentFaults()
        .forEach(finding -> entries.add(new JobWords.Remarked(finding, List.of(HostWords.SPENT))));
    report
        .pastCause()
        .forEach(finding -> entries.add(new JobWords.Remarked(finding, List.of(HostWords.PAST))));
    FindingsText.write(page, style, folding, entries);
    page.field("Next", JobText.steps(report.advice()));
    if (report.closed() != null) {
      wayBack(page, report.closed());
    }
    Cabling cabling = report.cabling();
    if (host.sampled() != null || !cabling.plugs().isEmpty()) {
      page.field(
          "Cabled",
          cabling.plugs().stream()
              .map(
                  plug ->
                      (plug.port() == null ? "" : plug.port() + " ") + "to " + plug.switchPort())
              .toList());
      if (report.cabling().lastSweep() != null) {
        page.field("Seen", HostWords.seen(report, style::time));
      }
      page.field("History", "since " + style.time(report.since()));
      rises();
      if (!cabling.plugs().isEmpty()) {
        switchRises(cabling);
      }
      linkChanges();
      if (!report.changes().isEmpty()) {
        hostChanges();
      }
      if (!report.sources().events().isEmpty()) {
        kernelLog();
      }
      decisions();
      verifications();
      jobs();
    }
    return page.text();
  }

  static void wayBack(Page page, ClosedHost closed) {
    String label = "Way back";
    for (ClosedHost.Step step : closed.wayBack()) {
      page.field(label, step.text());
      step.commands().forEach(page::command);
      label = "";
    }
  }

  private void switchRises(Cabling cabling) {
    section(
        "Rises at the switch end, between sweeps",
        HostWords.noSwitchRises(cabling),
        cabling.rises(),
        new Table("UNTIL", "SWITCH", "COUNTER", "RISE"),
        (table, rise) ->
            table.row(
                style.time(rise.step().to()),
                rise.step().cable().switchPort(),
                rise.counter(),
                HostWords.amount(rise)));
  }

  private void heading(HostSummary host) {
    page.headline(HostWords.headline(host));
    page.gap();
    page.field("Note", report.caveats());
    if (host.sampled() != null) {
      page.field(
          "LSF",
          Objects.toString(
              host.standing().lsfStatus(), "does not list this host, or has not answered yet"));
      page.field("Sampled", style.time(host.sampled()));
    }
    ClosedHost closed = report.closed();
    if (closed != null) {
      page.field(
          "Closed",
          (closed.since() == null ? "for " : "since " + style.time(closed.since()) + ": ")
              + closed.reason());
      page.field(
          "Running",
          closed.running().isEmpty()
              ? "no job that bhealth knows of"
              : folding.cut(
                  closed.running().stream()
                      .map(HostWords::running)
                      .collect(Collectors.joining(", "))));
    }
    page.field(
        "Noted", host.remarks().stream().map(note -> HostWords.remark(note, style::time)).toList());
    Exemption exemption = host.standing().exemption();
    if (exemption != null) {
      page.field(
          "Exempt",
          "until "
              + style.time(exemption.until())
              + ", by "
              + exemption.author()
              + ": "
              + exemption.reason());
    }
  }

  private void ports() {
    Table table = new Table("PORT", "LINK", "EXPECTED", "GUID", "PCI");
    for (PortStatus port : report.ports()) {
      table.row(
          port.name(),
          LinkJudge.describe(port.link()),
          HostWords.expected(port.expected()),
          port.guid(),
          port.pciAddress());
    }
    if (!report.ports().isEmpty()) {
      page.gap();
      page.table(table);
    }
  }

  private void cable(PortStatus port) {
    HostSources sources = report.sources();
    List<String> lines = new ArrayList<>();
    if (port.traits().cable() != null) {
      lines.add("Cable: " + port.traits().cable());
    }
    sources.knownCableIn(port.name()).ifPresent(known -> lines.add("Known: " + known.inWords()));
    Map<String, StringJoiner> byTime = new LinkedHashMap<>();
    for (Observation one : sources.readingsOf(port.name())) {
      String when = "Read " + ListText.age(sources.timeOf(one), sources.now());
      byTime
          .computeIfAbsent(
              when + (one.window().isZero() ? "" : ", " + HostWords.window(one)),
              unused -> new StringJoiner(", "))
          .add(one.signal() + " " + HostWords.value(one));
    }
    byTime.forEach((when, readings) -> lines.add(when + ": " + readings));
    if (!lines.isEmpty()) {
      page.gap();
      page.field(port.name().toString(), lines);
    }
  }

  private void kernelLog() {
    HostSources sources = report.sources();
    section(
        HostWords.kernelLog(sources),
        sources.events(),
        new Table("LOGGED", "PORT", "SIGNAL", "EVENT"),
        (table, event) ->
            table.row(
                style.time(sources.timeOf(event)), event.port(), event.signal(), event.label()));
  }

  private void rises() {
    section(
        "Rises of error counters",
        report.rises(),
        new Table("UNTIL", "PORT", "COUNTER", "RISE", "JOBS"),
        (table, rise) ->
            table.row(
                style.time(rise.to().time()),
                rise.port(),
                rise.counter(),
                HostWords.amount(rise),
                rise.runs().isEmpty()
                    ? "none"
                    : folding.cut(
                        rise.runs().stream()
                            .map(run -> run.job().toString())
                            .collect(Collectors.joining(",")))));
  }

  private void linkChanges() {
    section(
        "Link changes",
        report.linkChanges(),
        new Table("SEEN", "PORT", "FROM", "TO"),
        (table, change) ->
            table.row(
                style.time(change.at().time()),
                change.port(),
                LinkJudge.describe(change.from()),
                LinkJudge.describe(change.to())));
  }

  private void hostChanges() {
    section(
        "Reboots, adapters and cables",
        report.changes(),
        new Table("SEEN", "PORT", "CHANGE"),
        (table, change) -> table.row(style.time(change.time()), change.port(), change.message()));
  }

  private void decisions() {
    for (Decision decision : latest("Decisions", "none", report.decisions())) {
      page.field(
          Labels.of(decision.action()), style.time(decision.time()) + ": " + decision.reason());
      page.field(
          "",
          folding.first(
              decision.findings(),
              finding ->
                  (finding.port() == null ? "" : finding.port().name() + " ") + finding.message()));
      HostWords.cables(decision).forEach(cable -> page.field("", "Cable in " + cable));
    }
  }

  private void verifications() {
    Repairs repairs = report.repairs();
    if (!repairs.attempts().isEmpty()) {
      VerifyText.attempts(
          page, style, latest("Verifications", "none", repairs.attempts()), repairs.obstacle());
    } else if (report.closed() != null) {
      page.gap();
      page.line("Verifications: none");
    }
  }

  private void jobs() {
    section(
        "Jobs that a fault here touched",
        report.jobs(),
        new Table("JOB", "USER", "STARTED", "SEVERITY", "FINDING").withStatusIn("SEVERITY"),
        (table, touch) -> {
          Finding finding = touch.finding();
          table.row(
              touch.job().id(),
              touch.job().user(),
              style.time(touch.job().start()),
              Labels.of(finding.severity()),
              HostWords.inJob(finding));
        });
  }

  private <T> void section(String title, List<T> items, Table table, BiConsumer<Table, T> addRow) {
    section(title, "none", items, table, addRow);
  }

  private <T> void section(
      String title, String ifEmpty, List<T> items, Table table, BiConsumer<Table, T> addRow) {
    latest(title, ifEmpty, items).forEach(item -> addRow.accept(table, item));
    if (!items.isEmpty()) {
      page.table(table);
    }
  }

  /** Writes a section's title, and returns the items to show under it. */
  private <T> List<T> latest(String title, String ifEmpty, List<T> items) {
    page.gap();
    if (folding.all() || items.size() <= LATEST) {
      page.line(title + (items.isEmpty() ? ": " + ifEmpty : ":"));
      return items;
    }
    page.line(title + ", the last " + LATEST + " of " + items.size() + " (--all lists them):");
    return items.subList(items.size() - LATEST, items.size());
  }
}
