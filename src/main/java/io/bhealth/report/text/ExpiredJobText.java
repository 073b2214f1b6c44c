package io.bhealth.report.text;

import io.bhealth.model.Labels;
import io.bhealth.model.Words;
import io.bhealth.report.JobAnswer;
import io.bhealth.store.JobSummary;

/** All that is left to say of a job whose detail has gone. */
public final class ExpiredJobText {
  private ExpiredJobText() {}

  public static String of(JobAnswer.Expired expired, Style style) {
    JobSummary job = expired.job();
    return "Job %s: %s, detail expired\n%s\n%s on %s\n%s\n"
        .formatted(
            job.id(),
            style.paint(Labels.of(job.verdict())),
            Words.printable(JobText.describe(job)),
            style.span(job.start(), job.end()),
            Words.count(job.hostCount(), "host"),
            JobAnswer.Expired.EXPLANATION);
  }
}
