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
    page.field(
        "Array",
        array.id()
            + ", "
            + JobText.describe(array.representative())
            + ", "
            + Words.count(array.elements().size(), "element")
            + " seen");
    long running = array.elements().stream().filter(JobSummary::running).count();
    page.field(
        "Ran",
        style.span(array.start(), array.end())
            + (running == 0 ? "" : ", and " + running + " still running"));
    page.field("Verdict", Labels.of(array.verdict()) + (running == 0 ? "" : " so far"));
    page.gap();
    array
        .counts()
        .forEach(
            (verdict, count) -> {
              List<String> indexes =
                  array.elements().stream()
                      .filter(element -> element.verdict() == verdict)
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
    if (array.leftOut() > 0) {
      page.field(
          "Left out", Words.count(array.leftOut(), "earlier use") + " of this id or its indexes");
    }
    page.field(
        "Seen",
        array.swept()
            ? "The host end of each cable, and the switch end where sweeps covered an element."
            : JobText.HOST_END);
    JobId example =
        array.findings().isEmpty()
            ? array.elements().get(0).id()
            : array.findings().get(0).job().id();
    page.field("Next", JobText.steps(Advice.on(array)));
    page.field("", "For one element in full: bhealth job '" + example + "'");
    if (all) {
      page.gap();
      page.table(ListText.jobTable(array.elements(), style));
    }
    return page.text();
  }

  private static FindingsText.Entry entry(JobSummaries.Touch touch) {
    List<String> remarks = new ArrayList<>();
    remarks.add(
        "In "
            + touch.job().id()
            + (touch.finding().attribution() == Attribution.SHARED ? ", on a shared host." : "."));
    remarks.addAll(FindingsText.history(touch.finding()));
    return new FindingsText.Entry(touch.finding(), remarks);
  }
}
