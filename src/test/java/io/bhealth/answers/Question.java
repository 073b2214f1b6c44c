package io.bhealth.answers;

import io.bhealth.report.JobAnswer;
import io.bhealth.report.json.JobJson;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/**
 * A user's question about a job that has ended, and what bhealth said.
 *
 * @param delay the seconds since the job's end
 * @param about the run that the sentence speaks of
 */
record Question(Job job, int delay, String sentence, Run about) {

  static Question of(Job job, int delay, JobAnswer found) {
    if (found instanceof JobAnswer.None none) {
      return new Question(job, delay, "Unknown to bhealth: " + none.reason(), job.lastRun());
    }
    Map<String, Object> report = JobJson.write((JobAnswer.Single) found);
    String sentence = (String) report.get("summary");
    Run about =
        Answer.of(sentence) == Answer.YES_EARLIER
            ? blamedRun(job, sentence, report)
            : job.lastRun();
    return new Question(job, delay, sentence, about);
  }

  /** The true run that began nearest to the one that the sentence names. */
  private static Run blamedRun(Job job, String sentence, Map<String, Object> report) {
    Instant start =
        ((List<?>) report.get("earlier_runs"))
            .stream()
                .map(run -> (Map<?, ?>) run)
                .filter(run -> sentence.contains("`--run " + run.get("run") + "` shows"))
                .map(run -> Instant.parse(run.get("start").toString()))
                .findFirst()
                .orElseThrow();
    return Collections.min(
        job.runs,
        Comparator.comparing(run -> Duration.between(start, Agenda.instant(run.start)).abs()));
  }

  Answer answer() {
    return Answer.of(sentence);
  }

  boolean isPrompt() {
    return delay < Agenda.MINUTE;
  }

  boolean isMiss() {
    return answer().isNo() && job.wasTouched();
  }

  boolean isWrongYes() {
    return answer().isYes() && !about.wasTouched();
  }

  /** Whether something else killed the run that the sentence speaks of, and no fault touched it. */
  boolean isAboutAKill() {
    return about.killer != null && !about.wasTouched();
  }

  boolean blamesAKillOnTheNetwork() {
    return isAboutAKill() && answer().isYes();
  }

  String story() {
    return "asked after " + delay + " s: \"" + sentence + "\" Truth: " + job.story();
  }
}
