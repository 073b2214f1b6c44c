package io.bhealth.answers;

import io.bhealth.report.JobAnswer;
import java.util.function.BiConsumer;

/** Ask about every job some minutes after its end, and about some within seconds as well. */
final class Users {
  private final Site site;
  private final BiConsumer<Question, JobAnswer> listener;
  private int satisfied;

  Users(Site site, BiConsumer<Question, JobAnswer> listener) {
    this.site = site;
    this.listener = listener;
  }

  /** A job that failed is the likelier to be asked about at once. */
  void hearOfEnd(Job job) {
    Agenda agenda = site.agenda;
    if (job.dice.chance(job.status.equals("EXIT") ? 0.2 : 0.01)) {
      int delay = job.dice.between(2, 15);
      // A real poller never rests for as long as a second.
      for (int second = 1; second < delay; second++) {
        agenda.after(second, site.management::poll);
      }
      agenda.after(delay, () -> ask(job, delay));
    }
    int delay = job.dice.between(2 * Agenda.MINUTE, 15 * Agenda.MINUTE);
    agenda.after(
        delay,
        () -> {
          ask(job, delay);
          satisfied++;
        });
  }

  boolean areSatisfied() {
    return satisfied == site.plan.jobs();
  }

  private void ask(Job job, int delay) {
    JobAnswer found = site.management.find(job);
    listener.accept(Question.of(job, delay, found), found);
  }
}
