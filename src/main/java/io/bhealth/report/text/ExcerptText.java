package io.bhealth.report.text;

import io.bhealth.logs.Excerpt;
import io.bhealth.model.Words;
import java.util.ArrayList;
import java.util.List;

/** The end of a job's report: what its own output says of the fabric. */
public final class ExcerptText {
  private ExcerptText() {}

  /** Empty if LSF named no files. */
  public static String of(List<Excerpt> excerpts, Style style) {
    if (excerpts.isEmpty()) {
      return "";
    }
    List<String> lines = new ArrayList<>();
    for (Excerpt excerpt : excerpts) {
      lines.add(excerpt.file() + ": " + summary(excerpt));
      excerpt.lines().forEach(line -> lines.add("> " + line.replace('\t', ' ')));
    }
    Page page = new Page(style);
    page.field("Output", lines);
    return "\n" + page.text();
  }

  /** What came of reading one file. */
  public static String summary(Excerpt excerpt) {
    if (excerpt.problem() != null) {
      return "not read: " + excerpt.problem();
    }
    return (excerpt.matches() == 0 ? "no line" : Words.count(excerpt.matches(), "line"))
        + " about the fabric"
        + (excerpt.partial() ? " near its start or end" : "")
        + (excerpt.mayBeShared() && excerpt.matches() > 0
            ? "; other jobs may write to this file too"
            : "");
  }
}
