package io.bhealth.report.text;

import io.bhealth.model.Attribution;
import io.bhealth.model.JobId;
import io.bhealth.model.Labels;
import io.bhealth.model.Words;
import io.bhealth.report.Advice;
import io.bhealth.report.Answers;
import io.bhealth.report.HostRanges;
import io.bhealth.report.JobAnswer;
import io.bhealth.store.JobSummaries;
import io.bhealth.store.JobSummary;
import java.util.ArrayList;
import java.util.List;

/** The report on a whole array. */
public final class ArrayText {
  private ArrayText() {}

  /** With {@code all}, nothing is folded and every element is listed. */
  public static String of(JobAnswer.Array array, Style style, boolean all) {
    Folding folding = new Folding(all);
    Page page = new Page(style);
    page.headline(Answers.of(array));
    page.gap();
    heading(page, array, style);
    page.field("Verdict", Labels.of(array.verdict()) + (array.isRunning() ? " so far" : ""));
    page.gap();
    array
        .counts()
        .forEach(
            (verdict, count) -> {
              List<String> indexes =
                  array.elements().stream()
                      .filter(element -> element.listedVerdict() == verdict)
                      .map(element -> Integer.toString(element.id().index()))
                      .toList();
              page.field(
                  Labels.of(verdict),
                  Words.count(count, "element")
                      + ": "
                      + folding.cut(array.id() + "[" + HostRanges.ranges(indexes) + "]"));
            });
    FindingsText.write(
        page, style, folding, array.findings().stream().map(ArrayText::entry).toList());
    outcome(page, array);
    JobId example =
        array.findings().isEmpty()
            ? array.elements().get(0).id()
            : array.findings().get(0).job().id();
    page.field("", "For one element in full: bhealth job '" + example + "'");
    if (all) {
      page.gap();
      page.table(ListText.jobTable(array.elements(), style));
    }
    return page.text();
  }

  public static JobWords words(JobAnswer.Array array, Style style) {
    return new JobWords(
        JobWords.fields(sheet -> heading(sheet, array, style)),
        array.findings().stream().map(ArrayText::entry).toList(),
        List.of(),
        JobWords.fields(
            sheet -> {
              new DoneText(array.decisions(), array.failingHosts(), style, new Folding(true))
                  .write(sheet);
              outcome(sheet, array);
            }));
  }

  private static void heading(Sheet sheet, JobAnswer.Array array, Style style) {
    sheet.field(
        "Array",
        array.id()
            + ", "
            + JobText.describe(array.representative())
            + ", "
            + Words.count(array.elements().size(), "element")
            + " seen");
    long running = array.elements().stream().filter(JobSummary::running).count();
    sheet.field(
        "Ran",
        style.span(array.start(), array.end())
            + (running == 0 ? "" : ", and " + running + " still running"));
  }

  private static void outcome(Sheet sheet, JobAnswer.Array array) {
    if (array.leftOut() > 0) {
      sheet.field(
          "Left out", Words.count(array.leftOut(), "earlier use") + " of this id or its indexes");
    }
    if (array.swept()) {
      sheet.field(
          "Seen",
          "The host end of each cable, and the switch end where sweeps covered an element.");
    }
    sheet.field("Next", JobText.steps(Advice.on(array)));
  }

  private static JobWords.Remarked entry(JobSummaries.Touch touch) {
    List<String> remarks = new ArrayList<>();
    remarks.add(
        "In "
            + touch.job().id()
            + (touch.finding().attribution() == Attribution.SHARED ? ", on a shared host." : "."));
    remarks.addAll(FindingsText.history(touch.finding()));
    return new JobWords.Remarked(touch.finding(), remarks);
  }
}
