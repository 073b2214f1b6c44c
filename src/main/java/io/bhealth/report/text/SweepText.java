package io.bhealth.report.text;

import io.bhealth.judge.LinkJudge;
import io.bhealth.model.Counter;
import io.bhealth.model.Words;
import io.bhealth.model.fabric.FabricPort;
import io.bhealth.report.SweepListing;
import io.bhealth.report.SweepSummary;
import io.bhealth.store.SweepRow;
import java.math.BigInteger;
import java.util.List;
import java.util.StringJoiner;

/** The list of sweeps, and one sweep. */
public final class SweepText {
  private SweepText() {}

  public static String list(List<SweepRow> rows, Style style) {
    Table table = new Table("ID", "TIME", "RESULT", "PORTS", "NAME", "LOAD");
    for (SweepRow row : rows) {
      table.row(
          row.id(),
          style.time(row.time()),
          (row.partial() ? "partial" : "whole") + (row.imported() ? " dump" : ""),
          row.portCount(),
          row.name(),
          row.load());
    }
    return table.render(style);
  }

  public static String of(SweepListing listing, Style style) {
    Page page = new Page(style);
    describe(page, style, new Folding(true), "Sweep", listing.summary());
    if (listing.summary().row().load() != null) {
      page.field("Load", '"' + listing.summary().row().load() + '"');
    }
    page.field("Totals", "A total alone says nothing: `bhealth sweep diff` gives the rises.");
    page.gap();
    Table table = new Table("NODE", "PORT", "LINK", "PEER", "PORT", "TOTALS ABOVE 0");
    for (SweepListing.Port port : listing.ports()) {
      FabricPort peer = port.peer();
      table.row(
          port.port().nodeName(),
          port.port().end().port(),
          LinkJudge.describe(port.port().link()),
          peer == null ? null : peer.nodeName(),
          peer == null ? null : peer.end().port(),
          totals(port));
    }
    page.table(table);
    return page.text();
  }

  /** Which sweep it is, and how much it saw. */
  static void describe(Page page, Style style, Folding folding, String label, SweepSummary sweep) {
    SweepRow row = sweep.row();
    page.field(
        label,
        "%s%s, %s: %d %s, %s"
            .formatted(
                label.equals("Sweep") ? row.id() : "sweep " + row.id(),
                row.name() == null ? "" : " (" + row.name() + ")",
                style.time(row.time()),
                sweep.switches(),
                sweep.switches() == 1 ? "switch" : "switches",
                Words.count(sweep.adapters(), "adapter")));
    if (row.partial() || sweep.unseen() > 0) {
      page.field(
          "",
          "%s %d of %s not seen, and %d more without counters."
              .formatted(
                  row.partial() ? "Partial:" : "Out of reach:",
                  sweep.unseen(),
                  Words.count(row.portCount(), "known port"),
                  sweep.unread()));
      page.field("", folding.first(sweep.problems(), problem -> problem));
    }
  }

  private static String totals(SweepListing.Port port) {
    if (SweepListing.COUNTERS.stream().allMatch(counter -> port.value(counter.name()) == null)) {
      return "not read";
    }
    StringJoiner totals = new StringJoiner(", ").setEmptyValue("none");
    for (Counter counter : SweepListing.COUNTERS) {
      BigInteger value = port.value(counter.name());
      if (value != null && value.signum() > 0 && counter.role() != Counter.Role.TRAFFIC) {
        totals.add(
            counter.name() + " " + value + (port.isPinned(counter.name()) ? " (saturated)" : ""));
      }
    }
    return totals.toString();
  }
}
