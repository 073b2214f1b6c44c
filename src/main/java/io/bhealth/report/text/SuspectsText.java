package io.bhealth.report.text;

import io.bhealth.judge.suspects.Days;
import io.bhealth.judge.suspects.Subject;
import io.bhealth.judge.suspects.Suspect;
import io.bhealth.model.Internal;
import io.bhealth.model.Labels;
import io.bhealth.model.Words;
import io.bhealth.report.Notes;
import io.bhealth.report.SuspectReport;
import java.util.List;

/** The suspects, a paragraph each. */
public final class SuspectsText {
  private SuspectsText() {}

  public static String of(List<SuspectReport> reports, Style style) {
    return of(reports, Notes.NONE, style);
  }

  @Internal
  public static String of(List<SuspectReport> reports, Notes notes, Style style) {
    Page page = new Page(style);
    page.line(
        "Suspects from %s to %s, by UTC days. This is advice: it closes nothing."
            .formatted(Days.of(reports.get(0).from()), Days.of(reports.get(0).to())));
    for (SuspectReport report : reports) {
      Suspect suspect = report.suspect();
      page.gap();
      page.line(
          "%d. %s, last seen %s"
              .formatted(report.rank(), suspect.subject().name(), suspect.lastSeen()));
      suspect.signs().forEach(sign -> page.field(Labels.of(sign.kind()), sign.words()));
      page.field("touched", touched(report));
      page.field(
          "noted",
          notes.on(suspect.subject()).stream()
              .map(note -> HostWords.remark(note, style::time))
              .toList());
    }
    return page.text();
  }

  private static String touched(SuspectReport report) {
    Long slotHours = report.slotHours();
    if (slotHours == null && report.jobs() == 0) {
      return "unknown";
    }
    return (slotHours == null ? "unknown slot-hours" : Words.count(slotHours, "slot-hour"))
        + " in "
        + Words.count(report.jobs(), "job")
        + (report.suspect().subject() instanceof Subject.Wire ? " that may have crossed it" : "");
  }
}
